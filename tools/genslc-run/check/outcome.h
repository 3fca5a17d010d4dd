// All the results of a run, in a form that the reference and the machine share. A Cell is one
// scalar result.

#pragma once

#include <bitset>

#include "ir/shader.h"
#include "tools/genslc-run/check/world.h"

namespace genslc::tools {

struct Cell {
  enum class State : uint8_t {
    absent,     // It belongs to a helper or discarded pixel, or to a varying that linking removed.
    undefined,  // The machine wrote an undefined value, or none.
    present,
  };

  uint64_t bits = 0;
  ir::Type type;
  State state = State::absent;
  // Set by the reference if the value depends on something that was never written.
  bool depends_on_undefined = false;

  static Cell of(uint64_t bits, ir::Type type) { return {bits, type, State::present}; }
};

using StageSet = std::bitset<static_cast<size_t>(ir::Stage::compute) + 1>;

// Maps the label of an output or a resource to its cells. An output has a cell for each component,
// for each invocation in turn.
using Outcome = std::map<std::string, std::vector<Cell>>;

inline constexpr const char* survivors = "the pixels that are not discarded";
// Each geometry invocation gets room for its maximum number of vertices. Its outputs, and the two
// labels below, have cells for each of those vertices.
inline constexpr const char* vertex_streams =
    "the stream of each vertex, or 4 if it is not emitted";
inline constexpr const char* strip_starts = "the vertices that start a strip";
inline constexpr unsigned not_emitted = 4;

std::string output_label(ir::Stage stage, const ir::Varying& output);

// Adds the contents of every buffer and image that the shaders could write.
void record_memory(std::span<const ir::Shader> shaders, World& world, Outcome& outcome);

}  // namespace genslc::tools
