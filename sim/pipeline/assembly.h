#pragma once

#include "sim/draw.h"

namespace genslc::sim {

// A point, line or triangle, given by the positions of its vertices in the draw.
struct Assembled {
  std::array<uint32_t, 3> vertices;
  unsigned count;
  uint32_t provoking;  // The vertex that supplies flat attributes.
  uint32_t id;
  // The vertices before and after a line, or across each of a triangle's edges.
  std::optional<std::array<uint32_t, 3>> neighbours;
  uint8_t stream = 0;
  // A bit for each edge, by the corner that it starts at, that only divides a quad or a polygon.
  uint8_t inner_edges = 0;

  // In the order that a geometry shader sees.
  std::vector<uint32_t> with_neighbours() const;
};

// Patches give no primitives here.
std::vector<Assembled> assemble_primitives(Topology topology, uint32_t vertex_count,
                                           bool first_vertex_provokes);

// The lines or points that stand for a triangle that is not filled.
std::vector<Assembled> outline_of(const Assembled& triangle, Fill fill);

}  // namespace genslc::sim
