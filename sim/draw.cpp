#include "sim/draw.h"

#include "sim/pipeline/pixel_dispatch.h"
#include "sim/pipeline/pixel_stage.h"
#include "sim/pipeline/primitive_stages.h"
#include "sim/pipeline/vertex_fetch.h"
#include "sim/tessellation_threads.h"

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
  if (state.fragment.kernels.empty() || !state.has(isa::Feature::setup_kernel)) return;
  const gen::DepthStencilUse& expected = state.fragment.state.fragment.depth_stencil;
  if (expected.tests_depth != state.depth.test || expected.writes_depth != state.depth.write ||
      expected.tests_stencil != (state.depth.stencil.type != SurfaceType::null))
    throw Trap("L1: the fragment kernel's payload is for other depth and stencil tests");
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

uint64_t draw_patches(const Draw& state, std::span<const Vertex> vertices, uint32_t id,
                      const Options& options) {
  const size_t size = state.patch_vertices;
  uint64_t samples = 0;
  while (vertices.size() >= size) {
    std::vector<InputPrimitive> patches;
    for (; vertices.size() >= size && patches.size() < most_patches_per_thread;
         vertices = vertices.subspan(size))
      patches.push_back({{vertices.data(), vertices.data() + size}, id++});
    const std::vector<Vertex> entries = run_control_threads(state.tess_control, patches, options);
    for (size_t i = 0; i < entries.size(); ++i)
      samples +=
          draw_mesh(state, tessellate_patch(state, entries[i], patches[i].id, options), options);
  }
  return samples;
}

uint64_t draw_instance(const Draw& state, uint32_t instance, const Options& options) {
  uint64_t samples = 0;
  uint32_t next_id = 0;
  for (const VertexRun run : split_at_restarts(state)) {
    Mesh mesh{shade_vertices(state, run, instance, options)};
    if (state.topology == Topology::patches) {
      samples += draw_patches(state, mesh.vertices, next_id, options);
      next_id += run.count / state.patch_vertices;
      continue;
    }
    mesh.primitives =
        assemble_primitives(state.topology, run.count, state.raster.first_vertex_provokes);
    for (Assembled& primitive : mesh.primitives) primitive.id += next_id;
    if (!mesh.primitives.empty()) next_id = mesh.primitives.back().id + 1;
    samples += draw_mesh(state, std::move(mesh), options);
  }
  return samples;
}

}  // namespace

uint64_t draw(const Draw& state, const Options& options) {
  check_state(state);
  check_pixel_dispatch(state);
  uint64_t samples = 0;
  for (uint32_t instance = 0; instance < state.instance_count; ++instance)
    samples += draw_instance(state, instance, options);
  return samples;
}

}  // namespace genslc::sim
