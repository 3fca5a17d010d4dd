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
};

// Empty if the primitive is clipped away or culled.
std::optional<Shape> set_up(const Draw& draw, std::span<const Vertex> vertices,
                            const Assembled& assembled, const Options& options);

}  // namespace genslc::sim
