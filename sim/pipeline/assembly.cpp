#include "sim/pipeline/assembly.h"

namespace genslc::sim {

std::vector<uint32_t> Assembled::with_neighbours() const {
  if (!neighbours) return {vertices.begin(), vertices.begin() + count};
  const auto [a, b, c] = *neighbours;
  if (count == 2) return {a, vertices[0], vertices[1], b};
  return {vertices[0], a, vertices[1], b, vertices[2], c};
}

std::vector<Assembled> assemble_primitives(Topology topology, uint32_t count,
                                           bool first_vertex_provokes) {
  std::vector<Assembled> primitives;
  uint32_t id = 0;
  const auto provoker = [&](uint32_t first, uint32_t last) {
    return first_vertex_provokes ? first : last;
  };
  const auto line = [&](uint32_t a, uint32_t b) {
    primitives.push_back({{a, b, a}, 2, provoker(a, b), id++});
  };
  const auto triangle = [&](std::array<uint32_t, 3> corners, uint32_t provoking) {
    primitives.push_back({corners, 3, provoking, id++});
  };
  const auto quad = [&](std::array<uint32_t, 4> corners, uint32_t provoking) {
    primitives.push_back({{corners[0], corners[1], corners[3]}, 3, provoking, id});
    primitives.back().inner_edges = 0b010;
    triangle({corners[1], corners[2], corners[3]}, provoking);
    primitives.back().inner_edges = 0b100;
  };
  // Every other triangle of a strip has its winding reversed, and its provoking vertex stays in
  // place.
  const auto strip_triangle = [&](uint32_t a, uint32_t b, uint32_t c, bool is_odd) {
    if (!is_odd) return triangle({a, b, c}, provoker(a, c));
    triangle(first_vertex_provokes ? std::array{a, c, b} : std::array{b, a, c}, provoker(a, c));
  };

  switch (topology) {
    case Topology::points:
      for (uint32_t i = 0; i < count; ++i) primitives.push_back({{i, i, i}, 1, i, i});
      break;
    case Topology::lines:
      for (uint32_t i = 0; i + 1 < count; i += 2) line(i, i + 1);
      break;
    case Topology::line_strip:
    case Topology::line_loop:
      for (uint32_t i = 0; i + 1 < count; ++i) line(i, i + 1);
      if (topology == Topology::line_loop && count > 1) line(count - 1, 0);
      break;
    case Topology::triangles:
    case Topology::rectangles:
      for (uint32_t i = 0; i + 2 < count; i += 3) triangle({i, i + 1, i + 2}, provoker(i, i + 2));
      break;
    case Topology::triangle_strip:
      for (uint32_t i = 0; i + 2 < count; ++i) strip_triangle(i, i + 1, i + 2, i % 2);
      break;
    case Topology::triangle_fan:
      for (uint32_t i = 1; i + 1 < count; ++i) triangle({0, i, i + 1}, provoker(i, i + 1));
      break;
    case Topology::polygon:
      for (uint32_t i = 1; i + 1 < count; ++i) {
        primitives.push_back({{0, i, i + 1}, 3, 0, 0});
        primitives.back().inner_edges = (i > 1 ? 0b001 : 0) | (i + 2 < count ? 0b100 : 0);
      }
      break;
    case Topology::quads:
      for (uint32_t i = 0; i + 3 < count; i += 4)
        quad({i, i + 1, i + 2, i + 3}, provoker(i, i + 3));
      break;
    case Topology::quad_strip:
      for (uint32_t i = 0; i + 3 < count; i += 2)
        quad({i, i + 1, i + 3, i + 2}, provoker(i, i + 3));
      break;
    case Topology::lines_adjacency:
    case Topology::line_strip_adjacency:
      for (uint32_t i = 0; i + 3 < count; i += topology == Topology::lines_adjacency ? 4 : 1) {
        line(i + 1, i + 2);
        primitives.back().neighbours = {i, i + 3};
      }
      break;
    case Topology::triangles_adjacency:
      for (uint32_t i = 0; i + 5 < count; i += 6) {
        triangle({i, i + 2, i + 4}, provoker(i, i + 4));
        primitives.back().neighbours = {i + 1, i + 3, i + 5};
      }
      break;
    case Topology::triangle_strip_adjacency:
      for (uint32_t i = 0; i + 5 < count; i += 2) {
        const uint32_t behind = i == 0 ? 1 : i - 2, ahead = i + 7 < count ? i + 6 : i + 5;
        const bool is_odd = i / 2 % 2;
        strip_triangle(i, i + 2, i + 4, is_odd);
        primitives.back().neighbours = !is_odd                 ? std::array{behind, ahead, i + 3}
                                       : first_vertex_provokes ? std::array{i + 3, ahead, behind}
                                                               : std::array{behind, i + 3, ahead};
      }
      break;
    case Topology::patches: break;
  }
  return primitives;
}

std::vector<Assembled> outline_of(const Assembled& triangle, Fill fill) {
  std::vector<Assembled> parts;
  for (unsigned corner = 0; corner < 3; ++corner) {
    if (triangle.inner_edges >> corner & 1) continue;
    const uint32_t from = triangle.vertices[corner];
    const uint32_t to = fill == Fill::edges ? triangle.vertices[(corner + 1) % 3] : from;
    parts.push_back(
        {{from, to, from}, fill == Fill::edges ? 2u : 1u, triangle.provoking, triangle.id});
  }
  return parts;
}

}  // namespace genslc::sim
