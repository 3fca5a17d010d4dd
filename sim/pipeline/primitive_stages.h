// The stages between the vertex shader and the clipper, which replace primitives with others.
#pragma once

#include "sim/pipeline/assembly.h"
#include "sim/vertex_thread.h"

namespace genslc::sim {

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<Assembled> primitives;
};

// Runs the tessellator and the evaluation shader. `patch` is the URB entry that the control stage
// wrote.
Mesh tessellate_patch(const Draw& draw, const Vertex& patch, uint32_t id, const Options& options);

// Runs the geometry shader.
Mesh shade_geometry(const Draw& draw, const Mesh& input, const Options& options);

}  // namespace genslc::sim
