#pragma once

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// The message that does a send's access on the program's target, before the send is split.
gen::Message message_for(const Program& program, const Instr& send);

// How far past the scratch base in r0 the descriptor of a spill can reach, in bytes.
inline unsigned spill_reach(const isa::Target& target) {
  return (gen::ScratchBlock::max_offset + 1) * target.registers.bytes;
}

}  // namespace genslc::backend
