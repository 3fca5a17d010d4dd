// Instructions name their targets as rule F4 says. Older hardware keeps fewer targets, or other
// ones, and these translate both ways by following how blocks nest.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isa/gen/instruction.h"

namespace genslc::gen {

enum class Jumps : uint8_t {
  both_targets,
  bare_else,   // `else` has no UIP.
  bare_if,     // Nor has `if`, and the UIP of `break` is after the `while`.
  mask_stack,  // One target, and a number of masks to pop.
};

// What the bits of a branch hold. Targets are indices; one that is absent is the branch's own.
struct Jump {
  int32_t first = 0;
  int32_t second = 0;
  unsigned pops = 0;
  bool skips_endif = false;  // `iff`.

  bool operator==(const Jump&) const = default;
};

// One for each instruction.
std::vector<Jump> jumps_of(Jumps style, std::span<const Instruction> instructions);

// Gives the branches their targets. Returns the first whose jump no targets would give.
std::optional<size_t> take_jumps(Jumps style, std::span<const Jump> jumps,
                                 std::span<Instruction> instructions);

}  // namespace genslc::gen
