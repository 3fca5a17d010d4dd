// GL's shadow2D() and its kin return a vec4, and the depth texture mode says which components hold
// the comparison. glslang puts it in all four, which SPIR-V cannot tell from any other splat.

#pragma once

#include "frontend/glsl/options.h"

namespace glslang {
class TIntermediate;
}

namespace genslc::frontend {

void apply_depth_texture_mode(glslang::TIntermediate& tree, DepthTextureMode mode);

}  // namespace genslc::frontend
