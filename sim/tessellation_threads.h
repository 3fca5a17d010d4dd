// Running the two tessellation shaders on given patches.
#pragma once

#include "sim/geometry_thread.h"

namespace genslc::sim {

inline constexpr unsigned most_patches_per_thread = 8;

// Returns each patch's URB entry: the patch header, then the outputs. Throws Trap.
std::vector<Vertex> run_control_threads(const Shader& shader,
                                        std::span<const InputPrimitive> patches,
                                        const Options& options = {});

struct DomainPoint {
  float u = 0, v = 0;  // A triangle's third coordinate is 1 - u - v.

  auto operator<=>(const DomainPoint&) const = default;
};

// Returns a vertex for each point. `patch` is the URB entry that the control stage wrote. Throws
// Trap.
std::vector<Vertex> run_evaluation_threads(const Shader& shader, const Vertex& patch,
                                           uint32_t primitive_id,
                                           std::span<const DomainPoint> points,
                                           const Options& options = {});

}  // namespace genslc::sim
