// What happens to a pixel after its shader: the depth test and blending.
#pragma once

#include "sim/draw.h"
#include "sim/fragment_thread.h"

namespace genslc::sim {

// Also writes the depth of a pixel that passes.
bool test_depth(const Draw& draw, TexelPosition position, float depth);

void write_color(const Draw& draw, TexelPosition position, const PixelOutput& output,
                 const Options& options);

}  // namespace genslc::sim
