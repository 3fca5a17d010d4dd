#pragma once

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// A program like those that selection makes: integer arithmetic on uniform and per-lane values,
// texture lookups, stores, divergent branches and loops. It always ends, and its stores depend on
// up to `live_values` values that are live at once.
Program random_program(const isa::Target& target, unsigned simd, unsigned live_values,
                       uint32_t seed);

}  // namespace genslc::backend
