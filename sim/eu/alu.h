#pragma once

#include "sim/eu/register_file.h"
#include "sim/eu/step.h"

namespace genslc::sim {

// Masks of an instruction's lanes. Bit 0 is its first lane.
struct LaneMasks {
  uint32_t enabled = 0;
  uint32_t chosen = ~0u;   // The lanes where the predicate holds.
  uint32_t uncertain = 0;  // The lanes where the predicate is undefined.
};

// Runs an arithmetic instruction whose operands are direct.
void execute_arithmetic(RegisterFile& registers, const Step& step, LaneMasks lanes);

// The offset of the 32 flag bits that an instruction uses, and the position of its first lane among
// them.
inline unsigned flag_offset(const gen::Instruction& in) { return offset::flags + in.flag / 2 * 4; }
inline unsigned flag_shift(const gen::Instruction& in) {
  return (in.flag % 2 * 16 + in.channel_offset) % 32;
}

}  // namespace genslc::sim
