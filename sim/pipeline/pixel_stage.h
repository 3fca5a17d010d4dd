#pragma once

#include "sim/pipeline/setup.h"

namespace genslc::sim {

// Rasterises a shape, gathers its quads into threads, and merges their results into the targets.
void shade_pixels(const Draw& draw, const Shape& shape, DrawStatistics& statistics,
                  const Options& options);

}  // namespace genslc::sim
