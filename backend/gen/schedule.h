#pragma once

#include "backend/gen/allocate/lifetimes.h"
#include "isa/target.h"

namespace genslc::backend {

// Reorders the instructions between branches to hide latency. Nowhere does it raise the register
// pressure above `register_limit`.
void schedule(Program& program, const isa::Target& target, const PerReg<Interval>& lifetimes,
              Scalars scalars, unsigned register_limit);

}  // namespace genslc::backend
