// The 3D pipeline's commands, gathered into one Draw.
#include "sim/batch/context.h"

namespace genslc::sim::batch {
namespace {

void refuse_missing_features(const Context& context, const Words& primitive) {
  refuse(primitive.has(launch::predicated) || primitive.has(launch::indirect),
         "predicated or indirect draws");
  refuse(context[Command::stream_out].has(bit(1, 31)), "transform feedback");
  refuse(context[Command::wm].has(wm::stipple), "stippling");
  refuse(context[Command::depth_bounds].has(bit(1, 0)), "the depth bounds test");
  refuse(context[Command::vf_generated_more][1] != 0, "extended draw parameters");
  refuse(context[Command::raster].has(raster::fill_modes), "polygon modes");
  refuse(context[Command::raster].has(raster::biases_points_or_lines),
         "depth bias for points and lines");
  refuse(context[Command::ps].has(ps::resolve_or_fast_clear),
         "fast clears (set INTEL_DEBUG=noccs,nofc,nohiz)");
}

VertexElement decode_element(const Context& context, const Words& state, unsigned index) {
  const Words& buffer = context.vertex_buffers[state[vf::buffer]];
  VertexElement element{.stride = buffer[vf::stride],
                        .format = Format(state[vf::format]),
                        .instance_step = context.instance_steps.at(
                            context.dialect.is_restated ? state[vf::buffer] : index)};
  bool fetches = false;
  for (unsigned i = 0; i < 4; ++i) {
    refuse(state[vf::components[i]] > 4, "primitive ids as vertex elements");
    element.components[i] = VertexElement::Component(state[vf::components[i]]);
    fetches |= element.components[i] == VertexElement::Component::fetched;
  }
  if (fetches && !buffer.has(vf::null_buffer) && buffer[3] > state[vf::offset])
    element.data = context.memory.at(buffer.address(1), buffer[3]).subspan(state[vf::offset]);
  return element;
}

void decode_vertex_fetch(const Context& context, const Words& primitive, Draw& draw) {
  const unsigned topology = context[Command::vf_topology][vf::topology];
  draw.topology = topology >= vf::patches_of_one ? Topology::patches : topology_from(topology);
  draw.patch_vertices = topology % vf::patches_of_one + 1;
  draw.vertex_count = primitive[2];
  draw.first_vertex = primitive[3];
  draw.instance_count = primitive[4];
  draw.first_instance = primitive[5];
  draw.base_vertex = primitive[6];
  if (primitive.has(launch::indexed)) {
    const Words& indices = context[Command::index_buffer];
    draw.index_bytes = 1 << std::min(indices[vf::index_size], 2u);
    if (context[Command::vf].has(vf::restart)) draw.restart_index = context[Command::vf][1];
    draw.indices = context.memory.at(indices.address(2), indices[4]);
  }
  const Words& elements = context[Command::vertex_elements];
  for (unsigned i = 1; i + 1 < elements.dwords.size(); i += 2)
    draw.elements.push_back(decode_element(context, {{elements[i], elements[i + 1]}}, i / 2));

  const auto generated = [](uint16_t half) {
    const Words fields{{half}};
    return gen::GeneratedInput{fields.has(bit(0, 15)), fields.byte({0, 5, 0}),
                               fields.byte({0, 14, 13})};
  };
  draw.vertex.state.vertex.vertex_id = generated(context[Command::vf_generated][1]);
  draw.vertex.state.vertex.instance_id = generated(context[Command::vf_generated][1] >> 16);
}

}  // namespace

Topology topology_from(unsigned code) {
  using enum Topology;
  constexpr std::pair<unsigned, Topology> topologies[] = {{1, points},
                                                          {2, lines},
                                                          {3, line_strip},
                                                          {4, triangles},
                                                          {5, triangle_strip},
                                                          {6, triangle_fan},
                                                          {7, quads},
                                                          {8, quad_strip},
                                                          {9, lines_adjacency},
                                                          {10, line_strip_adjacency},
                                                          {11, triangles_adjacency},
                                                          {12, triangle_strip_adjacency},
                                                          {14, polygon},
                                                          {15, rectangles},
                                                          {16, line_loop}};
  for (const auto& [number, topology] : topologies)
    if (number == code) return topology;
  throw Trap(fmt::format("the simulator does not support primitive topology {}", code));
}

Draw decode_draw(const Context& context, const Words& primitive) {
  refuse_missing_features(context, primitive);
  Draw draw;
  decode_vertex_fetch(context, primitive, draw);
  decode_shaders(context, draw);
  decode_fixed_stages(context, draw);
  return draw;
}

}  // namespace genslc::sim::batch
