// What one trial draws or dispatches: a thread of vertices, eight quads of a triangle made of the
// first three, or two workgroups. The triangle's place is fixed, whatever positions are computed.

#pragma once

#include "sim/fragment_thread.h"
#include "sim/vertex_thread.h"
#include "tools/genslc-run/check/world.h"

namespace genslc::tools {

struct Scene {
  explicit Scene(Trial trial);

  static constexpr unsigned vertices = sim::vertices_per_thread;
  static constexpr unsigned pixels = 32;
  static constexpr uint32_t first_vertex = 1, instance = 2, first_instance = 1;

  std::array<uint32_t, 3> workgroups = {1, 1, 1};
  sim::Quads quads;
  sim::Primitive triangle;  // Without attributes.

  bool is_lit(unsigned pixel) const { return (quads.lit >> pixel & 1) != 0; }
  sim::Primitive::Sample sample_at(unsigned pixel) const {
    return triangle.at(quads.x_of(pixel) + 0.5, quads.y_of(pixel) + 0.5);
  }
};

}  // namespace genslc::tools
