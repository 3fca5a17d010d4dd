// Instruction selection: turns flattened, scalar IR into a graph of machine operations.

#pragma once

#include "backend/i915/arithmetic.h"

namespace genslc::backend::i915 {

// The first two homes of every graph.
inline constexpr uint32_t color_home = 0, depth_home = 1;
// The Input::vector of the inputs that are system values.
inline constexpr uint32_t system_vector = ~0U;

struct Interpolant {
  hw::InputChannel channel;
  hw::Interpolation interpolation = hw::Interpolation::perspective;

  auto operator<=>(const Interpolant&) const = default;
};

// The lists say what the graph's constants, inputs and samplers are.
struct Selection {
  Graph graph;
  std::vector<Constant> constants;
  std::vector<Interpolant> inputs;
  std::vector<SamplerUnit> samplers;
};

// With `hoists`, whatever depends only on uniforms becomes a constant. The graph still has dead
// nodes, and its coordinates are not yet in registers. Throws ir::Error.
Selection select(const ir::Shader& shader, bool hoists);

}  // namespace genslc::backend::i915
