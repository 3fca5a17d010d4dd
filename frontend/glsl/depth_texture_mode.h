// Applies GL's depth texture mode. shadow2D() and the similar functions return a vec4, and the mode
// says which components hold the result of the comparison. This works on glslang's tree, because
// glslang puts the result in all four components, and in SPIR-V that looks like any other splat.

#pragma once

#include "frontend/glsl/options.h"

namespace glslang {
class TIntermediate;
}

namespace genslc::frontend {

void apply_depth_texture_mode(glslang::TIntermediate& tree, DepthTextureMode mode);

}  // namespace genslc::frontend
