// The work that one trial draws or dispatches: one thread of vertices, one patch, one thread of
// that patch's domain points, a few primitives, eight quads of a triangle, or two workgroups. Each
// stage reads the first vertices of the stage before, and wraps around if there are too few. The
// triangle has a fixed position, whatever positions the shaders compute.

#pragma once

#include "ir/shader.h"
#include "sim/fragment_thread.h"
#include "sim/tessellation_threads.h"
#include "tools/genslc-run/check/world.h"

namespace genslc::tools {

struct Scene {
  explicit Scene(Trial trial);

  static constexpr unsigned vertices = sim::vertices_per_thread;
  static constexpr unsigned pixels = 32;
  static constexpr uint32_t first_vertex = 1, instance = 2, first_instance = 1;

  static constexpr uint32_t first_primitive = 5;
  // Primitive n starts at vertex n.
  static unsigned primitives(const ir::Modes& modes) { return modes.invocations == 1 ? 8 : 2; }

  std::array<sim::DomainPoint, vertices> points;
  std::array<uint32_t, 3> workgroups = {1, 1, 1};
  sim::Quads quads;
  sim::Primitive triangle;  // Its attributes are not filled in.

  bool is_lit(unsigned pixel) const { return (quads.lit >> pixel & 1) != 0; }
  sim::Primitive::Sample sample_at(unsigned pixel, std::array<double, 2> offset = {}) const {
    return triangle.at(quads.x_of(pixel) + 0.5 + offset[0], quads.y_of(pixel) + 0.5 + offset[1]);
  }
};

// Chooses the patch size for stages that read it at run time, stores it in their modes and returns
// it. It is the smallest size at which every vertex that they index exists.
uint32_t choose_patch_size(std::span<ir::Shader> shaders);

}  // namespace genslc::tools
