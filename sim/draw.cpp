#include "sim/draw.h"

#include "sim/pipeline/pixel_dispatch.h"
#include "sim/pipeline/pixel_stage.h"
#include "sim/pipeline/primitive_stages.h"
#include "sim/pipeline/stream_output.h"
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

class Pipeline {
 public:
  Pipeline(const Draw& state, const Options& options) : state_(state), options_(options) {}

  DrawStatistics run() {
    for (uint32_t instance = 0; instance < state_.instance_count; ++instance)
      draw_instance(instance);
    return counts_;
  }

 private:
  void draw_instance(uint32_t instance) {
    uint32_t next_id = 0;
    for (const VertexRun run : split_at_restarts(state_)) {
      Mesh mesh{shade_vertices(state_, run, instance, options_)};
      counts_.vertices += run.count;
      if (!state_.vertex.kernels.empty()) counts_.vertex_invocations += run.count;
      if (state_.topology == Topology::patches) {
        draw_patches(mesh.vertices, next_id);
        next_id += run.count / state_.patch_vertices;
        continue;
      }
      mesh.primitives =
          assemble_primitives(state_.topology, run.count, state_.raster.first_vertex_provokes);
      for (Assembled& primitive : mesh.primitives) primitive.id += next_id;
      if (!mesh.primitives.empty()) next_id = mesh.primitives.back().id + 1;
      draw_mesh(std::move(mesh));
    }
    counts_.primitives += next_id;
  }

  void draw_patches(std::span<const Vertex> vertices, uint32_t id) {
    const size_t size = state_.patch_vertices;
    while (vertices.size() >= size) {
      std::vector<InputPrimitive> patches;
      for (; vertices.size() >= size && patches.size() < most_patches_per_thread;
           vertices = vertices.subspan(size))
        patches.push_back({{vertices.data(), vertices.data() + size}, id++});
      const std::vector<Vertex> entries =
          run_control_threads(state_.tess_control, patches, options_);
      counts_.patches += patches.size();
      for (size_t i = 0; i < entries.size(); ++i) {
        Mesh mesh = tessellate_patch(state_, entries[i], patches[i].id, options_);
        counts_.evaluation_invocations += mesh.vertices.size();
        draw_mesh(std::move(mesh));
      }
    }
  }

  void draw_mesh(Mesh mesh) {
    if (!state_.geometry.kernels.empty()) {
      counts_.geometry_invocations +=
          mesh.primitives.size() * state_.geometry.state.geometry.invocations;
      mesh = shade_geometry(state_, mesh, options_);
      counts_.geometry_primitives += mesh.primitives.size();
    }
    const StreamOutput& streams = state_.stream_output;
    if (streams.enabled) capture_primitives(streams, mesh, counts_, options_);
    for (const Assembled& assembled : mesh.primitives) {
      if (assembled.stream != streams.rendered_stream) continue;
      ++counts_.clipper_inputs;
      if (!state_.raster.discard) draw_primitive(mesh.vertices, assembled);
    }
  }

  void draw_primitive(std::span<const Vertex> vertices, const Assembled& assembled) {
    const std::optional<Shape> shape = set_up(state_, vertices, assembled, options_);
    if (!shape) return;
    ++counts_.clipper_outputs;
    if (shape->fill == Fill::solid) return shade_pixels(state_, *shape, counts_, options_);
    for (const Assembled& part : outline_of(assembled, shape->fill))
      if (const std::optional<Shape> piece = set_up(state_, vertices, part, options_, &*shape))
        shade_pixels(state_, *piece, counts_, options_);
  }

  const Draw& state_;
  const Options& options_;
  DrawStatistics counts_;
};

}  // namespace

DrawStatistics draw(const Draw& state, const Options& options) {
  check_state(state);
  check_pixel_dispatch(state);
  return Pipeline(state, options).run();
}

}  // namespace genslc::sim
