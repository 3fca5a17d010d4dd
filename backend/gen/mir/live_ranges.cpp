#include "backend/gen/mir/live_ranges.h"

#include <algorithm>
#include <numeric>

namespace genslc::backend {

PerReg<LiveRange> find_live_ranges(const Program& program) {
  constexpr uint32_t no_loop = ~0U;
  struct Loop {
    LiveRange extent;
    uint32_t parent;
  };
  std::vector<Loop> loops;
  std::vector<uint32_t> loop_at;  // The innermost loop at each position. Most code needs none.
  PerReg<LiveRange> live_ranges(program.regs.size());

  uint32_t open = no_loop;
  for (uint32_t i = 0; i < program.code.size(); ++i) {
    const Instr& instr = program.code[i];
    if (open != no_loop) {
      loop_at.resize(i, no_loop);
      loop_at.push_back(open);
    }
    if (instr.role == Role::loop_begin) {
      loops.push_back({{i, i}, open});
      open = loops.size() - 1;
    } else if (instr.hw.opcode == Opcode::while_) {
      loops[open].extent.end = i;
      open = loops[open].parent;
    }
    for (Reg reg : program.refs(instr)) {
      LiveRange& range = live_ranges[reg];
      if (range.is_empty()) range.start = program.regs[reg].is_fixed() ? 0 : i;
      range.end = i;
    }
  }

  if (loops.empty()) return live_ranges;

  loop_at.resize(program.code.size(), no_loop);
  for (uint32_t reg = 0; reg < live_ranges.size(); ++reg) {
    LiveRange& range = live_ranges[Reg{reg}];
    if (range.is_empty()) continue;
    const LiveRange mentions = range;
    for (uint32_t l = loop_at[mentions.start]; l != no_loop && loops[l].extent.end < mentions.end;
         l = loops[l].parent) {
      range.start = loops[l].extent.start;
    }
    const bool is_fixed = program.regs[Reg{reg}].is_fixed();
    for (uint32_t l = loop_at[mentions.end];
         l != no_loop && (is_fixed || loops[l].extent.start > mentions.start);
         l = loops[l].parent) {
      range.end = loops[l].extent.end;
    }
  }
  return live_ranges;
}

std::vector<int> pressure_profile(const Program& program, const PerReg<LiveRange>& live_ranges,
                                  Scalars scalars) {
  std::vector<int> profile(program.code.size() + 1);
  for (uint32_t reg = 0; reg < live_ranges.size(); ++reg) {
    const LiveRange range = live_ranges[Reg{reg}];
    if (range.is_empty()) continue;
    const auto bytes = static_cast<int>(bytes_held(program, Reg{reg}, scalars));
    profile[range.start] += bytes;
    profile[range.end + 1] -= bytes;
  }
  profile.pop_back();
  std::partial_sum(profile.begin(), profile.end(), profile.begin());
  return profile;
}

unsigned peak_registers(const Program& program, const PerReg<LiveRange>& live_ranges,
                        Scalars scalars) {
  return program.file().registers_for(
      std::ranges::max(pressure_profile(program, live_ranges, scalars)));
}

}  // namespace genslc::backend
