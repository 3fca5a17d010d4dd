#pragma once

#include "sim/draw.h"
#include "sim/i915/shader.h"

namespace genslc::sim::i915 {

// Draws vertices that have been shaded already. Of the two shaders in `state`, it uses only the
// vertex state's clip mask and point size flag, and the first surface, which is the render target.
// Throws Trap.
void draw(const Draw& state, const Shader& shader, std::span<const hw::Vertex> vertices,
          const Options& options = {});

}  // namespace genslc::sim::i915
