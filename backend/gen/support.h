#pragma once

#include "ir/code.h"
#include "isa/target.h"

namespace genslc::backend {

// Refuses a feature that the target lacks, and names the oldest target that has it.
void require(const isa::Target& target, isa::Capability capability, std::string_view feature,
             ir::Location location = {});

}  // namespace genslc::backend
