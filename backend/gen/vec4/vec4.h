// Threads of two vertices, with four channels for each. The scalar selector runs as for SIMD8, with
// every value in all four channels of its vertex, and so any instruction or message that it knows
// is right here too. This adds what only such threads have, and then packs scalars into vectors.

#pragma once

#include "backend/gen/select/selection.h"

namespace genslc::backend::vec4 {

// False if the scalar selector's way will do.
bool select(Selection& s, Inst inst);
void select_entry(Selection& s, Inst inst);
// Leaves a message that can end the thread as the last instruction.
void write_last_entry(Selection& s);

// One component of a register that holds a vector for each vertex. The move goes when its readers
// can swizzle.
Operand take_component(Selection& s, Operand vector, unsigned component, gen::Type type);

void pack(Program& program, const StagePlan& plan);

}  // namespace genslc::backend::vec4
