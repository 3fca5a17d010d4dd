// The 3D pipeline's commands, gathered into one Draw.
#include "sim/batch/context.h"

namespace genslc::sim::batch {
namespace {

void refuse_missing_features(const Context& context, const Words& primitive) {
  refuse(primitive.has(launch::counts_from_end_offset),
         "draws that count their vertices from an end offset");
  refuse(context[Command::vf].has(vf::other_modes),
         "component packing, sequential restarts or vertex id offsets");
  refuse(context[Command::wm].has(wm::stipple), "stippling");
  refuse(context[Command::primitive_replication][1] != 0, "primitive replication");
  refuse(context[Command::raster].has(raster::conservative), "conservative rasterisation");
  refuse(context[Command::ps].has(ps::resolve_or_fast_clear),
         "fast clears (set INTEL_DEBUG=noccs,nofc,nohiz)");
}

VertexElement decode_element(const Context& context, const Words& state, unsigned index) {
  refuse(state.has(vf::edge_flag), "edge flags");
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

// The formats that copy doubles unchanged, by their number of channels.
constexpr unsigned double_formats[] = {0x0A1, 0x021, 0x1BD, 0x1BC};

// An element of doubles fills a slot for each two of the components that it stores.
void add_element(const VertexElement& element, std::vector<VertexElement>& slots) {
  const auto found = std::ranges::find(double_formats, static_cast<unsigned>(element.format));
  if (found == std::end(double_formats)) return slots.push_back(element);
  const unsigned channels = found - double_formats + 1;
  for (unsigned first = 0; first < 4; first += 2) {
    if (first > 0 && element.components[first] == VertexElement::Component::unwritten) break;
    VertexElement& half = slots.emplace_back(element);
    half.format = channels >= first + 2 ? Format::rgba32_uint : Format::rg32_uint;
    half.data = element.data.subspan(std::min<size_t>(first * 8, element.data.size()));
    for (unsigned i = 0; i < 4; ++i) half.components[i] = element.components[first + i / 2];
  }
}

// Returns the command with the values that an indirect draw takes from registers.
Words with_parameters(const Context& context, Words primitive) {
  if (!primitive.has(launch::indirect)) return primitive;
  for (unsigned dword = 2; const uint32_t offset : {mmio::vertex_count, mmio::first_vertex,
                                                    mmio::instance_count, mmio::first_instance})
    primitive.set(whole(dword++), context.registers.read(offset));
  if (primitive.has(launch::indexed))
    primitive.set(whole(6), context.registers.read(mmio::base_vertex));
  return primitive;
}

// The first two may be the draw's own parameters, in place of extended ones.
uint32_t extended_parameter(const Context& context, const Words& primitive, unsigned index,
                            bool is_own) {
  if (is_own && index == 0) return primitive[primitive.has(launch::indexed) ? 6 : 3];
  if (is_own && index == 1) return primitive[5];
  if (!primitive.has(launch::has_extended_parameters)) return 0;
  return primitive.has(launch::indirect)
             ? context.registers.read(mmio::extended_parameters + index * 4)
             : primitive[7 + index];
}

// Each generated value has 16 bits of state, which name an element and one of its components.
void decode_generated_inputs(const Context& context, const Words& primitive,
                             std::span<const uint8_t> element_slots, Draw& draw) {
  const auto generated = [&](uint16_t half) {
    const Words fields{{half}};
    // Elements that the driver has not described follow, a slot each.
    const size_t element = fields[Field{0, 5, 0}],
                 known = std::min(element, element_slots.size() - 1);
    return gen::GeneratedInput{fields.has(bit(0, 15)),
                               static_cast<uint8_t>(element_slots[known] + element - known),
                               fields.byte({0, 14, 13})};
  };
  draw.vertex.state.vertex.vertex_id = generated(context[Command::vf_generated][1]);
  draw.vertex.state.vertex.instance_id = generated(context[Command::vf_generated][1] >> 16);
  for (unsigned i = 0; i < 3; ++i) {
    const uint16_t half = context[Command::vf_generated_more][1 + i / 2] >> i % 2 * 16;
    if (const gen::GeneratedInput place = generated(half); place.enabled)
      draw.parameters.push_back({place, extended_parameter(context, primitive, i, half >> 12 & 1)});
  }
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
  std::vector<uint8_t> element_slots = {0};
  for (unsigned i = 1; i + 1 < elements.dwords.size(); i += 2) {
    add_element(decode_element(context, {{elements[i], elements[i + 1]}}, i / 2), draw.elements);
    element_slots.push_back(draw.elements.size());
  }
  decode_generated_inputs(context, primitive, element_slots, draw);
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
  decode_vertex_fetch(context, with_parameters(context, primitive), draw);
  draw.stream_output = decode_stream_output(context);
  decode_shaders(context, draw);
  draw.raster.first_vertex_provokes =
      draw.stream_output.enabled ? !context[Command::stream_out].has(stream_out::trailing_order)
                                 : !context[Command::clip].has(clip::provoking_vertex);
  // The later stages may have no valid state.
  if (!draw.stream_output.rendered_stream) return draw;
  decode_fixed_stages(context, draw);
  return draw;
}

}  // namespace genslc::sim::batch
