// The machine passes for a vec4 thread, which has two vertices with four lanes for each. Selection
// gives such a thread scalar code, with every value in all four lanes of its vertex. These passes
// do nothing to any other program.

#pragma once

#include "backend/gen/mir/pass.h"

namespace genslc::backend::vec4 {

// Makes only one of a vertex's four lanes do each atomic, and copies its result to the others.
MachinePass do_atomics_once;

// Joins scalar instructions into Align16 ones that compute up to four components at once.
MachinePass pack;

}  // namespace genslc::backend::vec4
