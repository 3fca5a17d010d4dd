#pragma once

#include "ir/shader.h"
#include "isa/target.h"

namespace genslc::backend {

// Refuses a feature that the target lacks, and names the oldest target that has it.
void require(const isa::Target& target, isa::Capability capability, std::string_view feature,
             ir::Location location = {});

// Does so for the shader's stage, and for each of its operations that some targets lack.
void require_features(const isa::Target& target, const ir::Shader& shader);

}  // namespace genslc::backend
