#pragma once

#include "sim/draw.h"
#include "sim/vertex_thread.h"

namespace genslc::sim {

// Consecutive positions in a draw.
struct VertexRun {
  uint32_t first = 0, count = 0;
};

// Splits the draw into the runs of vertices between restart indices.
std::vector<VertexRun> split_at_restarts(const Draw& draw);

// Fetches and shades the vertices of one run of one instance.
std::vector<Vertex> shade_vertices(const Draw& draw, VertexRun run, uint32_t instance,
                                   const Options& options);

}  // namespace genslc::sim
