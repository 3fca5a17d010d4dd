#pragma once

#include "backend/gen/allocate/allocate.h"

namespace genslc::backend {

// Joins two SIMD8 moves into neighbouring registers into one SIMD16 move, where one region or one
// immediate can give both sources.
void pair_moves(Allocation& allocation, const isa::Target& target);

}  // namespace genslc::backend
