#pragma once

#include "backend/gen/allocate/lifetimes.h"

namespace genslc::backend {

// Computes cheap values again, where they would otherwise wait for their next use while more than
// `register_limit` registers are needed.
void recompute_cheap_values(Program& program, const PerReg<Interval>& lifetimes,
                            unsigned register_limit);

}  // namespace genslc::backend
