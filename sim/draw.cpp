#include "sim/draw.h"

#include "sim/pipeline/pixel_stage.h"
#include "sim/pipeline/primitive_stages.h"
#include "sim/pipeline/vertex_fetch.h"

namespace genslc::sim {
namespace {

void check_state(const Draw& state) {
  const bool has_patches = state.topology == Topology::patches;
  if (has_patches == state.tess_control.kernels.empty() ||
      has_patches == state.tess_evaluation.kernels.empty())
    throw Trap("patches need both tessellation stages, and those need patches");
  if (has_patches && state.patch_vertices == 0) throw Trap("a patch needs a vertex");
  if (!std::has_single_bit(state.raster.samples) || state.raster.samples > max_samples)
    throw Trap("the sample count must be 1, 2, 4, 8 or 16");
  if (state.raster.viewports.empty()) throw Trap("a draw needs a viewport");
}

uint64_t draw_mesh(const Draw& state, Mesh mesh, const Options& options) {
  if (!state.geometry.kernels.empty()) mesh = shade_geometry(state, mesh, options);
  if (state.raster.discard) return 0;
  uint64_t samples = 0;
  for (const Assembled& assembled : mesh.primitives) {
    if (const std::optional<Shape> shape = set_up(state, mesh.vertices, assembled, options))
      samples += shade_pixels(state, *shape, options);
  }
  return samples;
}

}  // namespace

uint64_t draw(const Draw& state, const Options& options) {
  check_state(state);
  const std::vector<Assembled> primitives =
      assemble_primitives(state.topology, state.vertex_count, state.raster.first_vertex_provokes);
  uint64_t samples = 0;
  for (uint32_t instance = 0; instance < state.instance_count; ++instance) {
    std::vector<Vertex> vertices = shade_vertices(state, instance, options);
    if (state.topology != Topology::patches) {
      samples += draw_mesh(state, {std::move(vertices), primitives}, options);
      continue;
    }
    const size_t size = state.patch_vertices;
    for (uint32_t id = 0; id < vertices.size() / size; ++id) {
      samples += draw_mesh(
          state, tessellate_patch(state, {&vertices[id * size], size}, id, options), options);
    }
  }
  return samples;
}

}  // namespace genslc::sim
