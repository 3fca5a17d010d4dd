#pragma once

#include "backend/gen/program.h"

namespace genslc::backend {

// Positions in the program, both included: a result never shares a register with a source that
// ends at the same instruction.
struct Interval {
  uint32_t start = ~0U;
  uint32_t end = 0;

  bool is_empty() const { return start > end; }
  bool overlaps(Interval other) const { return start <= other.end && other.start <= end; }
};

// Whether uniform scalars get a register each or share them eight to one. The hardware tracks
// dependencies by register, so sharing makes unrelated instructions wait for each other.
enum class Scalars : bool { apart, packed };

inline unsigned bytes_held(const RegInfo& reg, Scalars scalars) {
  return scalars == Scalars::packed ? reg.bytes : reg.registers() * register_bytes;
}

// From each register's first mention to its last, and through the whole of any loop that holds
// only some of them. That covers the thread's path as well as every channel's.
PerReg<Interval> find_lifetimes(const Program& program);

// The bytes in use at each instruction.
std::vector<int> pressure_profile(const Program& program, const PerReg<Interval>& lifetimes,
                                  Scalars scalars);

}  // namespace genslc::backend
