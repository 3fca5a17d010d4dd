// The fixed-function stage that divides a patch's domain. It follows the rules that OpenGL and
// Vulkan state. They leave two choices open: where the short segments go, and which diagonals join
// two rings. In those, the simulator may differ from the hardware.
#pragma once

#include "sim/tessellation_threads.h"

namespace genslc::sim {

struct TessellationLevels {
  std::array<float, 4> outer = {};
  std::array<float, 2> inner = {};
};

struct Tessellation {
  std::vector<DomainPoint> points;  // Distinct. Coordinates are multiples of 2^-16.
  unsigned corners = 1;             // Of each primitive.
  std::vector<uint32_t> indices;
};

// Empty if an outer level discards the patch.
Tessellation tessellate(const gen::TessEvaluationState& state, const TessellationLevels& levels);

}  // namespace genslc::sim
