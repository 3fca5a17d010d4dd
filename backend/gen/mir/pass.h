// What all machine passes have in common. machine_passes.cpp lists them in order.

#pragma once

#include "backend/gen/mir/live_ranges.h"
#include "backend/gen/mir/program.h"

namespace genslc::backend {

// The settings of one attempt to fit a program into the registers.
struct Attempt {
  // The register pressure that a pass should stay within.
  unsigned register_limit = 0;
  Scalars scalars = Scalars::packed;
  // If set, every register of a payload or a response is a copy. That takes the most moves, but
  // leaves the assignment of registers the most freedom.
  bool copies_payloads = false;
};

// Returns whether it changed the program. One that the target does not need returns false.
using MachinePass = bool(Program& program, const Attempt& attempt);

// Collects instructions to insert, so that the code is moved only once.
class Insertions {
 public:
  // Positions must not decrease from call to call.
  void before(uint32_t position, const Instr& instr) { pending_.emplace_back(position, instr); }
  // Returns whether there were any.
  bool apply(std::vector<Instr>& code);

 private:
  std::vector<std::pair<uint32_t, Instr>> pending_;
};

// An instruction on physical registers that a report counts with the source line of `neighbour`.
inline Instr beside(const Instr& neighbour, const gen::Instruction& hw) {
  return {.hw = hw, .live_registers = neighbour.live_registers, .location = neighbour.location};
}

}  // namespace genslc::backend
