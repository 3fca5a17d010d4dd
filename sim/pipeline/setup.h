#pragma once

#include "sim/pipeline/assembly.h"
#include "sim/pipeline/rasterizer.h"
#include "sim/vertex_thread.h"

namespace genslc::sim {

// A primitive that is ready to rasterise.
struct Shape {
  std::vector<WindowPoint> outline;  // Convex.
  Rectangle area;                    // Where it may be drawn.
  Primitive primitive;
  Fill fill = Fill::solid;
  double depth_bias = 0;  // It is already in the primitive's depths.
};

// Empty if the primitive is clipped away or culled. An edge or a corner of a triangle takes its
// facing and its depth bias from `whole`.
std::optional<Shape> set_up(const Draw& draw, std::span<const Vertex> vertices,
                            const Assembled& assembled, const Options& options,
                            const Shape* whole = nullptr);

}  // namespace genslc::sim
