#pragma once

#include "sim/draw.h"
#include "sim/fragment_thread.h"

namespace genslc::sim {

struct WindowPoint {
  double x = 0, y = 0;
};

// Twice the area of a polygon; positive if it winds clockwise with row 0 at the top.
double signed_area(std::span<const WindowPoint> polygon);

// To the 1/256 of a pixel that the hardware keeps.
WindowPoint snapped(WindowPoint point);

// Bit 4 * sample + pixel, for each sample of a quad that is covered.
using Coverage = uint64_t;
using QuadSink = std::function<void(Quads::Corner corner, Coverage coverage)>;

// Finds the samples that lie in a convex polygon. Corners snap to 1/256 of a pixel, and a sample on
// an edge belongs to the polygon whose top or left edge that is.
void rasterize(std::span<const WindowPoint> polygon, const Rectangle& bounds, unsigned samples,
               const QuadSink& sink);

}  // namespace genslc::sim
