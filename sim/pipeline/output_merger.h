// What happens to a pixel after its shader: the stencil and depth tests, and blending.
#pragma once

#include "sim/draw.h"
#include "sim/fragment_thread.h"

namespace genslc::sim {

// For one sample. Also updates both buffers.
bool test_depth_and_stencil(const Draw& draw, const Primitive& primitive, TexelPosition position,
                            float depth, std::optional<uint8_t> stencil_reference = {});

void write_color(const Draw& draw, TexelPosition position, PixelOutput output,
                 const Options& options);

}  // namespace genslc::sim
