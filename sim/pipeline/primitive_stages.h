// The stages between the vertex shader and the clipper, which replace primitives with others.
#pragma once

#include "sim/pipeline/assembly.h"
#include "sim/vertex_thread.h"

namespace genslc::sim {

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<Assembled> primitives;
};

// The control shader, the tessellator and the evaluation shader.
Mesh tessellate_patch(const Draw& draw, std::span<const Vertex> vertices, uint32_t id,
                      const Options& options);

// Keeps what goes to stream 0.
Mesh shade_geometry(const Draw& draw, const Mesh& input, const Options& options);

}  // namespace genslc::sim
