// A vec4 thread has two vertices, with four lanes for each. Selection runs as for SIMD8, with every
// value in all four lanes of its vertex, so every ordinary instruction and message is right here
// too. These functions select what only such threads have. vec4/ later packs the scalars into
// vectors.

#pragma once

#include "backend/gen/select/selection.h"

namespace genslc::backend::vec4 {

// Returns false if the instruction is selected as for any other thread.
bool select(Selection& s, Inst inst);
void select_urb_access(Selection& s, Inst inst);
// Leaves a message that can end the thread as the last instruction.
void end_with_urb_write(Selection& s);

// One component of a register that holds a vector for each vertex. The packer removes the move if
// its readers can swizzle.
Operand take_component(Selection& s, Operand vector, unsigned component, gen::Type type);

}  // namespace genslc::backend::vec4
