#pragma once

#include "backend/gen/program.h"

namespace genslc::backend {

// For a target without three-source instructions. A `mad` becomes a `mac` if its addend can be
// computed into the accumulator just before it, and otherwise a `mul` and an `add`.
void expand_multiply_adds(Program& program);

}  // namespace genslc::backend
