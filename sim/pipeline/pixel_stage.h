#pragma once

#include "sim/pipeline/setup.h"

namespace genslc::sim {

// Rasterises a shape, gathers its quads into threads, and merges their results into the targets.
// Returns the number of samples that pass the depth and stencil tests.
uint64_t shade_pixels(const Draw& draw, const Shape& shape, const Options& options);

}  // namespace genslc::sim
