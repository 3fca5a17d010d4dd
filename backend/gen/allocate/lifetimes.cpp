#include "backend/gen/allocate/lifetimes.h"

#include <numeric>

namespace genslc::backend {

PerReg<Interval> find_lifetimes(const Program& program) {
  constexpr uint32_t no_loop = ~0U;
  struct Loop {
    Interval extent;
    uint32_t parent;
  };
  std::vector<Loop> loops;
  std::vector<uint32_t> loop_at(program.code.size());
  PerReg<Interval> lifetimes(program.regs.size());

  uint32_t open = no_loop;
  for (uint32_t i = 0; i < program.code.size(); ++i) {
    const Instr& instr = program.code[i];
    loop_at[i] = open;
    if (instr.role == Role::loop_begin) {
      loops.push_back({{i, i}, open});
      open = loops.size() - 1;
    } else if (instr.hw.opcode == Opcode::while_) {
      loops[open].extent.end = i;
      open = loops[open].parent;
    }
    for (Reg reg : program.refs(instr)) {
      Interval& lifetime = lifetimes[reg];
      if (lifetime.is_empty()) lifetime.start = program.regs[reg].is_fixed() ? 0 : i;
      lifetime.end = i;
    }
  }

  for (uint32_t reg = 0; !loops.empty() && reg < lifetimes.size(); ++reg) {
    Interval& lifetime = lifetimes[Reg{reg}];
    if (lifetime.is_empty()) continue;
    const Interval mentions = lifetime;
    for (uint32_t l = loop_at[mentions.start]; l != no_loop && loops[l].extent.end < mentions.end;
         l = loops[l].parent) {
      lifetime.start = loops[l].extent.start;
    }
    const bool is_fixed = program.regs[Reg{reg}].is_fixed();
    for (uint32_t l = loop_at[mentions.end];
         l != no_loop && (is_fixed || loops[l].extent.start > mentions.start);
         l = loops[l].parent) {
      lifetime.end = loops[l].extent.end;
    }
  }
  return lifetimes;
}

std::vector<int> pressure_profile(const Program& program, const PerReg<Interval>& lifetimes,
                                  Scalars scalars) {
  std::vector<int> profile(program.code.size() + 1);
  for (uint32_t reg = 0; reg < lifetimes.size(); ++reg) {
    const Interval lifetime = lifetimes[Reg{reg}];
    if (lifetime.is_empty()) continue;
    const auto bytes = static_cast<int>(bytes_held(program.regs[Reg{reg}], scalars));
    profile[lifetime.start] += bytes;
    profile[lifetime.end + 1] -= bytes;
  }
  profile.pop_back();
  std::partial_sum(profile.begin(), profile.end(), profile.begin());
  return profile;
}

}  // namespace genslc::backend
