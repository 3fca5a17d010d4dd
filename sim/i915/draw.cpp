#include "sim/i915/draw.h"

#include "sim/pipeline/output_merger.h"
#include "sim/pipeline/setup.h"

namespace genslc::sim::i915 {
namespace {

// Puts the values that clipping and setup read into the slots where they expect them.
Vertex header_of(const hw::Vertex& vertex) {
  static_assert(gen::vue::point_size_component == 3 && gen::vue::clip_distance_slot == 2);
  const auto& d = vertex.clip_distances;
  return {{to_texel({0, 0, 0, vertex.point_size})},
          {to_texel(vertex.position)},
          {to_texel({d[0], d[1], d[2], d[3]})},
          {to_texel({d[4], d[5], d[6], d[7]})}};
}

void merge(const Draw& state, const Primitive& primitive, Quads::Corner corner,
           const PixelOutput& output, const Options& options) {
  const TexelPosition at{corner.x + (output.channel & 1), corner.y + (output.channel >> 1)};
  if (state.depth.has_effect() &&
      !test_depth_and_stencil(state, primitive, at,
                              output.depth.value_or(primitive.at(at.x + 0.5, at.y + 0.5).depth)))
    return;
  if (output.undefined != hw::all_channels) write_color(state, at, output, options);
}

}  // namespace

void draw(const Draw& state, const Shader& shader, std::span<const hw::Vertex> vertices,
          const Options& options) {
  std::vector<Vertex> headers;
  for (const hw::Vertex& vertex : vertices) headers.push_back(header_of(vertex));
  for (const Assembled& assembled :
       assemble_primitives(state.topology, vertices.size(), state.raster.first_vertex_provokes)) {
    std::optional<Shape> shape = set_up(state, headers, assembled, options);
    if (!shape) continue;
    const auto [a, b, c] = assembled.vertices;
    Primitive& primitive = shape->primitive;
    set_attributes(primitive, shader, {&vertices[a], &vertices[b], &vertices[c]},
                   vertices[assembled.provoking]);
    rasterize(shape->outline, shape->area, 1, [&](Quads::Corner corner, Coverage lit) {
      for (const PixelOutput& output : run_quad(shader, primitive, corner, lit))
        merge(state, primitive, corner, output, options);
    });
  }
}

}  // namespace genslc::sim::i915
