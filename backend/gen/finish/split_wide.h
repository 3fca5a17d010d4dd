#pragma once

#include "isa/gen/instruction.h"
#include "isa/target.h"

namespace genslc::backend {

// Whether the target runs the instruction only as two of half its width.
bool must_split(const gen::Instruction& in, const isa::Target& target);

}  // namespace genslc::backend
