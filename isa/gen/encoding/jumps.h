// An Instruction names its jump targets as rule F4 of docs/hardware-checks.md says. Older hardware
// encodes fewer targets, or different ones. These functions translate in both directions, by
// following the nesting of blocks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isa/gen/instruction.h"

namespace genslc::gen {

enum class Jumps : uint8_t {
  both_targets,
  bare_else,   // `else` has no UIP.
  bare_if,     // `if` has none either, and the UIP of `break` is after the `while`.
  mask_stack,  // One target, and a number of masks to pop.
};

// What the bits of a branch hold. Targets are instruction indices, and an absent target is the
// branch's own index.
struct Jump {
  int32_t first = 0;
  int32_t second = 0;
  unsigned pops = 0;
  bool skips_endif = false;  // The opcode is `iff`.

  bool operator==(const Jump&) const = default;
};

// Returns a Jump for each instruction.
std::vector<Jump> jumps_of(Jumps style, std::span<const Instruction> instructions);

// Sets the targets of the branches from `jumps`. Returns the index of the first jump that
// contradicts the nesting, if there is one.
std::optional<size_t> take_jumps(Jumps style, std::span<const Jump> jumps,
                                 std::span<Instruction> instructions);

}  // namespace genslc::gen
