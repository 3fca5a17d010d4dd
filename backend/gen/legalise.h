#pragma once

#include "backend/gen/allocate/allocate.h"

namespace genslc::backend {

// Whether the target runs the instruction only as two of half its width.
bool must_split(const gen::Instruction& in, const isa::Target& target);

// Splits those, and marks the comparisons that an erratum concerns.
void legalise(Allocation& allocation, const isa::Target& target);

}  // namespace genslc::backend
