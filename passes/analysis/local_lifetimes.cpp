// An access in a loop may read what any part of the loop stored in an earlier iteration, so the
// local is live throughout the loop. That does not hold for the loops around a reset of the local.

#include "passes/analysis/local_lifetimes.h"

#include <algorithm>

#include "passes/analysis/uses.h"

namespace genslc::passes {

std::vector<LocalLifetime> find_local_lifetimes(const Shader& shader) {
  const Code& code = shader.code;
  const Uses uses(code);
  std::vector<LocalLifetime> lifetimes(shader.locals.size(), {0, Value::none, Value{0}});
  std::vector<Value> latest_reset(shader.locals.size(), Value::none);
  std::vector<Region> open_loops;
  for (Inst inst : code) {
    if (inst.is(Op::loop)) open_loops.push_back(code[inst.region()]);
    if (!open_loops.empty() && inst == open_loops.back().end) open_loops.pop_back();
    if (inst.is(Op::reset_local)) latest_reset[inst.index()] = inst;
    if ((!inst.is(Op::load_local) && !inst.is(Op::store_local)) || !uses.is_live(inst)) continue;

    const Value reset = latest_reset[inst.index()];
    const bool is_reset = reset != Value::none && inst < uses.end_of_arm(reset);
    const auto loop = is_reset ? std::ranges::upper_bound(open_loops, reset, {}, &Region::begin)
                               : open_loops.begin();
    LocalLifetime& lifetime = lifetimes[inst.index()];
    if (lifetime.first == Value::none) lifetime = {inst.index(), inst, inst, inst.location()};
    lifetime.first = std::min(lifetime.first, loop != open_loops.end() ? loop->begin : inst);
    lifetime.last = std::max(lifetime.last, loop != open_loops.end() ? loop->end : inst);
  }
  std::erase_if(lifetimes, [](const LocalLifetime& one) { return one.first == Value::none; });
  std::ranges::sort(lifetimes, {},
                    [](const LocalLifetime& one) { return std::pair(one.first, one.local); });
  return lifetimes;
}

}  // namespace genslc::passes
