// Running the two tessellation shaders on a given patch.
#pragma once

#include "sim/geometry_thread.h"

namespace genslc::sim {

inline constexpr unsigned max_patch_vertices = 32;

// Runs all the threads of one patch, and returns its entry: the patch header, then the outputs.
// Throws Trap.
Vertex run_control_threads(const Shader& shader, const InputPrimitive& patch,
                           const Options& options = {});

struct DomainPoint {
  float u = 0, v = 0;  // A triangle's third coordinate is 1 - u - v.

  auto operator<=>(const DomainPoint&) const = default;
};

// Returns a vertex for each point. `patch` is the entry that the control stage wrote. Throws Trap.
std::vector<Vertex> run_evaluation_threads(const Shader& shader, const Vertex& patch,
                                           uint32_t primitive_id,
                                           std::span<const DomainPoint> points,
                                           const Options& options = {});

}  // namespace genslc::sim
