// An instruction prepared for execution. Every region is resolved to the byte offset that each lane
// uses.
#pragma once

#include <array>

#include "isa/gen/instruction.h"
#include "isa/target.h"

namespace genslc::sim {

inline constexpr unsigned max_lanes = 32;

constexpr uint32_t low_bits(unsigned count) { return count >= 32 ? ~0u : (1u << count) - 1; }

// Calls `visit` with the index of each bit that is set.
void for_each_bit(uint32_t mask, auto visit) {
  for (; mask; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

struct Access {
  enum class Shape : uint8_t { none, immediate, scalar, contiguous, scattered };

  gen::Operand operand;
  Shape shape = Shape::none;
  // Offsets in the register file. For an indirect operand, they are relative to the lane's address.
  std::array<uint16_t, max_lanes> offsets = {};
};

// The host type in which an instruction's arithmetic is done.
enum class Domain : uint8_t { integer, unsigned_quadword, single, double_ };

struct Step {
  gen::Instruction instruction;
  const char* problem = nullptr;  // Why the instruction cannot run.
  uint32_t lanes = 0;             // Bit 0 is the instruction's first lane.
  Domain domain = Domain::integer;
  bool is_raw_copy = false;  // Moves bits without arithmetic, so denormals survive.
  bool has_indirect = false;
  bool reads_thread_state = false;
  bool negate_inverts = false;
  bool defines_one_bit = false;      // A comparison defines only bit 0 of its result.
  bool clears_upper_word = false;    // Writing a half to a dword clears its upper word.
  uint8_t implicit_accumulator = 0;  // In bytes from acc0.
  // Implicit operands are made explicit: `mac` has the accumulator third, `line` has three sources
  // and `pln` five.
  uint8_t source_count = 0;
  Access dst;
  std::array<Access, 5> sources;
};

Step prepare(const isa::Target& target, const gen::Instruction& instruction);

}  // namespace genslc::sim
