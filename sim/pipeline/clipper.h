// Clipping decides only which pixels a primitive covers. Attributes are interpolated from the
// original vertices, so the clipper never has to make new ones.
#pragma once

#include "sim/draw.h"

namespace genslc::sim {

struct ClipVertex {
  std::array<double, 4> position = {};
  std::array<double, 8> distances = {};
};

// The part of a point, line or convex polygon that lies inside the view volume and has no negative
// distance among those in `distance_mask`. Beyond the viewport there is a wide guard band.
std::vector<ClipVertex> clip(std::vector<ClipVertex> vertices, const RasterState& state,
                             const Viewport& viewport, unsigned distance_mask);

}  // namespace genslc::sim
