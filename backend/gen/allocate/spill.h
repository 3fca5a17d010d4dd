#pragma once

#include "backend/gen/program.h"
#include "isa/target.h"

namespace genslc::backend {

// Moves values to scratch memory until, with scalars packed, no more than `register_limit`
// registers are in use at once, or as few as single instructions allow.
void spill(Program& program, const isa::Target& target, unsigned register_limit);

}  // namespace genslc::backend
