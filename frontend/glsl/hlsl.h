// Sets glslang up for HLSL. The resulting module is not valid SPIR-V until it is legalised.

#pragma once

#include <glslang/Public/ShaderLang.h>

#include "frontend/glsl/hlsl_options.h"

namespace genslc::frontend {

// Returns EShMessages bits.
unsigned hlsl_rules(const HlslOptions& options);

// Call this after setting the shader's environment.
void apply_hlsl_options(glslang::TShader& shader, const HlslOptions& options, bool is_vulkan);

}  // namespace genslc::frontend
