#include "sim/pipeline/vertex_fetch.h"

#include <cstring>

namespace genslc::sim {
namespace {

uint32_t index_at(const Draw& draw, size_t position) {
  uint32_t index = 0;
  if ((position + 1) * draw.index_bytes <= draw.indices.size())
    std::memcpy(&index, &draw.indices[position * draw.index_bytes], draw.index_bytes);
  return index;
}

Slot fetch_element(const VertexElement& element, size_t index) {
  const FormatInfo& format = info_of(element.format);
  const size_t at = index * element.stride;
  Slot slot;
  if (at + format.bytes <= element.data.size()) slot.value = format.unpack(&element.data[at]);
  for (unsigned i = 0; i < 4; ++i) {
    switch (element.components[i]) {
      case VertexElement::Component::unwritten: slot.undefined |= 1 << i; break;
      case VertexElement::Component::fetched: break;
      case VertexElement::Component::zero: slot.value[i] = 0; break;
      case VertexElement::Component::one_float:
        slot.value[i] = std::bit_cast<uint32_t>(1.0f);
        break;
      case VertexElement::Component::one_integer: slot.value[i] = 1; break;
    }
  }
  return slot;
}

void generate(Vertex& vertex, const gen::GeneratedInput& input, uint32_t value) {
  if (!input.enabled) return;
  if (input.attribute >= vertex.size()) vertex.resize(input.attribute + 1, {.undefined = 0xF});
  vertex[input.attribute].value.at(input.component) = value;
  vertex[input.attribute].undefined &= ~(1 << input.component);
}

Vertex fetch_vertex(const Draw& draw, uint32_t position, uint32_t instance) {
  const uint32_t id =
      draw.index_bytes ? index_at(draw, size_t{draw.first_vertex} + position) : position;
  const uint32_t index = id + (draw.index_bytes ? draw.base_vertex : draw.first_vertex);
  Vertex vertex;
  for (const VertexElement& element : draw.elements) {
    const uint32_t step = element.instance_step;
    vertex.push_back(fetch_element(element, step ? draw.first_instance + instance / step : index));
  }
  generate(vertex, draw.vertex.state.vertex.vertex_id, id);
  generate(vertex, draw.vertex.state.vertex.instance_id, instance);
  for (const auto& [place, value] : draw.parameters) generate(vertex, place, value);
  return vertex;
}

}  // namespace

std::vector<VertexRun> split_at_restarts(const Draw& draw) {
  if (!draw.index_bytes || !draw.restart_index) return {{0, draw.vertex_count}};
  std::vector<VertexRun> runs(1);
  for (uint32_t i = 0; i < draw.vertex_count; ++i) {
    if (index_at(draw, size_t{draw.first_vertex} + i) == draw.restart_index) {
      runs.push_back({i + 1});
    } else {
      ++runs.back().count;
    }
  }
  return runs;
}

std::vector<Vertex> shade_vertices(const Draw& draw, VertexRun run, uint32_t instance,
                                   const Options& options) {
  std::vector<Vertex> vertices;
  for (uint32_t i = 0; i < run.count; ++i)
    vertices.push_back(fetch_vertex(draw, run.first + i, instance));
  if (draw.vertex.kernels.empty()) return vertices;
  for (uint32_t i = 0; i < run.count; i += vertices_per_thread) {
    const size_t count = std::min(vertices_per_thread, run.count - i);
    run_vertex_thread(draw.vertex, {&vertices[i], count}, options, {run.first + i, instance});
  }
  return vertices;
}

}  // namespace genslc::sim
