#pragma once

#include "sim/draw.h"
#include "sim/fragment_thread.h"

namespace genslc::sim {

struct WindowPoint {
  double x = 0, y = 0;
};

// Twice the area of a polygon; positive if it winds clockwise with row 0 at the top.
double signed_area(std::span<const WindowPoint> polygon);

// Receives a quad, with a bit for each pixel that is covered.
using QuadSink = std::function<void(Quads::Corner corner, unsigned covered)>;

// Finds the pixels whose centres lie in a convex polygon. Corners snap to 1/256 of a pixel, and a
// centre on an edge belongs to the polygon whose top or left edge that is.
void rasterize(std::span<const WindowPoint> polygon, const Rectangle& bounds, const QuadSink& sink);

}  // namespace genslc::sim
