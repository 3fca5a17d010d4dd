#pragma once

#include "backend/gen/allocate/allocate.h"

namespace genslc::backend {

// Works around the target's errata and aims the jumps. The result is ready to be encoded.
// If given, `notes` gets one for each instruction.
std::vector<gen::Instruction> finish(const Allocation& allocation, const isa::Target& target,
                                     unsigned simd,
                                     std::vector<KernelAnalysis::Note>* notes = nullptr);

}  // namespace genslc::backend
