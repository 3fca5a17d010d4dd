// Running a vertex shader on given attributes.
#pragma once

#include "sim/shader.h"

namespace genslc::sim {

// A vec4 of a URB entry: an attribute going in, or an output coming back.
struct Slot {
  Texel value = {};
  uint8_t undefined = 0;  // A bit for each component.
};
using Vertex = std::vector<Slot>;

inline constexpr unsigned vertices_per_thread = 8;

// Replaces the attributes of up to eight vertices with their outputs; in vec4, two at a time.
// `first` is the position of the first one, for tracing. Throws Trap.
void run_vertex_thread(const Shader& shader, std::span<Vertex> vertices,
                       const Options& options = {}, std::array<uint32_t, 2> first = {});

}  // namespace genslc::sim
