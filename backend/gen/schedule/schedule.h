// Both schedulers reorder only between branches.

#pragma once

#include "backend/gen/allocate/lifetimes.h"
#include "isa/target.h"

namespace genslc::backend {

// Nowhere raises the register pressure above `register_limit`.
void schedule_for_latency(Program& program, const isa::Target& target,
                          const PerReg<Interval>& lifetimes, Scalars scalars,
                          unsigned register_limit);

// A heuristic: the order it was given may be better.
void schedule_for_pressure(Program& program, const isa::Target& target,
                           const PerReg<Interval>& lifetimes);

}  // namespace genslc::backend
