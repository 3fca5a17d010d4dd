#include "passes/analysis/local_indices.h"

#include <algorithm>

#include "passes/analysis/trip_count.h"

namespace genslc::passes {
namespace {

PerValue<bool> find_counted_values(const Code& code, const PerRegion<bool>& is_counted_loop) {
  PerValue<bool> counted(code.size());
  const auto is_counted = [&](Value value) { return counted[value]; };
  for (Inst inst : code) {
    // For these operations, one known operand can be enough to decide a loop's test.
    const bool needs_one = inst.is(Op::iand, Type::boolean) || inst.is(Op::ior, Type::boolean) ||
                           inst.is(Op::imin) || inst.is(Op::umin);
    if (inst.is(Op::param))
      counted[inst] = is_counted_loop[inst.region()] && counted[inst.operand(0)];
    else if (needs_one)
      counted[inst] = std::ranges::any_of(inst.operands(), is_counted);
    else if (inst.is_literal() || info(inst.op()).evaluate)
      counted[inst] = std::ranges::all_of(inst.operands(), is_counted);
  }
  return counted;
}

}  // namespace

std::vector<bool> find_counted_locals(const Shader& shader) {
  const Code& code = shader.code;
  PerRegion<bool> is_counted_loop(code.region_count(), true);
  const PerValue<bool> at_best = find_counted_values(code, is_counted_loop);
  for (uint32_t i = 0; i < code.region_count(); ++i) {
    if (code[RegionId{i}].kind != Op::loop) continue;
    is_counted_loop[RegionId{i}] =
        std::ranges::any_of(loop_tests(code, RegionId{i}),
                            [&](LoopTest test) { return at_best[code[test.branch].operand(0)]; });
  }

  const PerValue<bool> counted = find_counted_values(code, is_counted_loop);
  std::vector<bool> locals(shader.locals.size(), true);
  for (Inst inst : code) {
    if ((inst.is(Op::load_local) || inst.is(Op::store_local)) && !counted[inst.operand(0)])
      locals[inst.index()] = false;
  }
  return locals;
}

}  // namespace genslc::passes
