#pragma once

#include "sim/draw.h"
#include "sim/vertex_thread.h"

namespace genslc::sim {

// Fetches one instance's vertices, in the order of the draw, and runs the vertex shader on them.
std::vector<Vertex> shade_vertices(const Draw& draw, uint32_t instance, const Options& options);

}  // namespace genslc::sim
