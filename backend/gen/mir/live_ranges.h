// Live ranges as intervals without holes, as in linear scan (Poletto and Sarkar, 1999).

#pragma once

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// Positions in the program. Both ends are included, so a result never shares a register with a
// source of the same instruction.
struct LiveRange {
  uint32_t start = ~0U;
  uint32_t end = 0;

  bool is_empty() const { return start > end; }
  bool overlaps(LiveRange other) const { return start <= other.end && other.start <= end; }
};

// Whether uniform scalars get a register each, or a dword each. The hardware tracks dependencies
// by register, so sharing one makes unrelated instructions wait for each other.
enum class Scalars : bool { apart, packed };

inline unsigned bytes_held(const Program& program, Reg reg, Scalars scalars) {
  const RegInfo& info = program.regs[reg];
  return info.is_scalar() && scalars == Scalars::apart ? program.file().bytes : info.bytes;
}

// A range runs from the register's first mention to its last. It also covers the whole of any loop
// that holds only some of the mentions. That is right for the path of every lane, and for that of
// the thread, which runs both arms of a divergent branch.
PerReg<LiveRange> find_live_ranges(const Program& program);

// The register pressure at each instruction, in bytes.
std::vector<int> pressure_profile(const Program& program, const PerReg<LiveRange>& live_ranges,
                                  Scalars scalars);
// The highest pressure, in registers.
unsigned peak_registers(const Program& program, const PerReg<LiveRange>& live_ranges,
                        Scalars scalars);

}  // namespace genslc::backend
