#include "sim/pipeline/primitive_stages.h"

#include <cmath>

#include "sim/pipeline/tessellator.h"

namespace genslc::sim {
namespace {

// The inner levels of a patch that is discarded do not matter.
TessellationLevels levels_of(const Vertex& patch, gen::Domain domain, const Options& options) {
  using namespace gen::patch_header;
  const auto level = [&](unsigned dword) {
    const Slot& slot = patch.at(dword / 4);
    if (options.trap_undefined && (slot.undefined >> dword % 4 & 1))
      throw Trap("a tessellation level is undefined");
    return std::bit_cast<float>(slot.value[dword % 4]);
  };
  TessellationLevels levels;
  for (unsigned i = 0; i < outer_levels(domain); ++i) {
    levels.outer[i] = level(outer_dword(domain, i));
    if (!(levels.outer[i] > 0)) return levels;
  }
  for (unsigned i = 0; i < inner_levels(domain); ++i)
    levels.inner[i] = level(inner_dword(domain, i));
  return levels;
}

// The tessellator adds stray points to a quad that is undivided in one direction and evenly divided
// in the other.
void check_quad_levels(const gen::TessEvaluationState& state, const TessellationLevels& levels) {
  if (state.domain != gen::Domain::quads || state.partitioning != gen::Partitioning::equal ||
      !std::ranges::all_of(levels.outer, [](float level) { return level > 0; }))
    return;
  const auto segments = [](float level) {
    return level > 1 ? std::ceil(std::min(level, 64.0f)) : 1;
  };
  // Zero unless the three levels of the direction agree.
  const auto common_segments = [&](unsigned axis) {
    const float inner = segments(levels.inner[axis]);
    return segments(levels.outer[1 - axis]) == inner && segments(levels.outer[3 - axis]) == inner
               ? inner
               : 0;
  };
  const float u = common_segments(0), v = common_segments(1);
  if (std::min(u, v) == 1 && std::max(u, v) > 1)
    throw Trap("W13: a quad's inner level of 1 was not raised, though other levels are larger");
}

// Adds the primitives of the vertices from `first` on.
void assemble_from(Mesh& mesh, uint32_t first, Topology topology, uint32_t id, const Draw& draw) {
  for (Assembled primitive : assemble_primitives(topology, mesh.vertices.size() - first,
                                                 draw.raster.first_vertex_provokes)) {
    for (uint32_t& vertex : primitive.vertices) vertex += first;
    primitive.provoking += first;
    primitive.id = id;
    mesh.primitives.push_back(primitive);
  }
}

}  // namespace

Mesh tessellate_patch(const Draw& draw, const Vertex& patch, uint32_t id, const Options& options) {
  const gen::TessEvaluationState& state = draw.tess_evaluation.state.tess_evaluation;
  const TessellationLevels levels = levels_of(patch, state.domain, options);
  if (draw.has(isa::Erratum::quad_levels)) check_quad_levels(state, levels);
  const auto [points, corners, indices] = tessellate(state, levels);
  Mesh mesh{run_evaluation_threads(draw.tess_evaluation, patch, id, points, options)};
  for (size_t first = 0; first < indices.size(); first += corners) {
    const auto corner = [&](unsigned i) { return indices[first + (i < corners ? i : 0)]; };
    mesh.primitives.push_back({{corner(0), corner(1), corner(2)},
                               corners,
                               corner(draw.raster.first_vertex_provokes ? 0 : corners - 1),
                               id});
  }
  return mesh;
}

Mesh shade_geometry(const Draw& draw, const Mesh& input, const Options& options) {
  const gen::GeometryState& state = draw.geometry.state.geometry;
  std::vector<InputPrimitive> primitives;
  for (const Assembled& assembled : input.primitives) {
    InputPrimitive& primitive = primitives.emplace_back(InputPrimitive{.id = assembled.id});
    for (const uint32_t vertex : assembled.with_neighbours())
      primitive.vertices.push_back(input.vertices[vertex]);
  }
  const Topology topology =
      std::array{Topology::points, Topology::line_strip, Topology::triangle_strip}.at(
          size_t(state.output));
  Mesh mesh;
  std::vector<Emitted> results = run_geometry_threads(draw.geometry, primitives, options);
  for (size_t i = 0; i < results.size(); ++i) {
    uint32_t first = mesh.vertices.size();
    for (EmittedVertex& vertex : results[i]) {
      if (vertex.stream != 0 && topology != Topology::points)
        throw Trap("L1: only points can go to other streams than the first");
      mesh.vertices.push_back(std::move(vertex.slots));
      if (topology != Topology::points && !vertex.ends_strip && &vertex != &results[i].back())
        continue;
      assemble_from(mesh, first, topology, primitives[i / state.invocations].id, draw);
      if (topology == Topology::points) mesh.primitives.back().stream = vertex.stream;
      first = mesh.vertices.size();
    }
  }
  return mesh;
}

}  // namespace genslc::sim
