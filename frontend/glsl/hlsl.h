// Sets glslang up for HLSL. The module that comes of it is fit for nothing until it is legalised.

#pragma once

#include <glslang/Public/ShaderLang.h>

#include "frontend/glsl/hlsl_options.h"

namespace genslc::frontend {

// EShMessages bits.
unsigned hlsl_rules(const HlslOptions& options);

// After the shader has its environment.
void apply_hlsl_options(glslang::TShader& shader, const HlslOptions& options, bool is_vulkan);

}  // namespace genslc::frontend
