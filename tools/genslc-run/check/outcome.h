// Everything that a run leaves behind, in a form that the reference and the machine share.

#pragma once

#include <bitset>

#include "ir/shader.h"
#include "tools/genslc-run/check/world.h"

namespace genslc::tools {

struct Cell {
  enum class State : uint8_t {
    absent,     // Of a helper or discarded pixel, or a varying that linking removed.
    undefined,  // The machine wrote nothing that means anything.
    present,
  };

  uint64_t bits = 0;
  ir::Type type;
  State state = State::absent;
  bool depends_on_undefined = false;  // In the reference: on something that was never written.

  static Cell of(uint64_t bits, ir::Type type) { return {bits, type, State::present}; }
};

using StageSet = std::bitset<static_cast<size_t>(ir::Stage::compute) + 1>;

// By what they are of. An output has a cell for each component of each invocation in turn.
using Outcome = std::map<std::string, std::vector<Cell>>;

inline constexpr const char* survivors = "the pixels that are not discarded";
// Each geometry invocation has room for the most vertices that it may emit. Its outputs have a cell
// for each, and so have these two.
inline constexpr const char* vertex_streams =
    "the stream of each vertex, or 4 if it is not emitted";
inline constexpr const char* strip_starts = "the vertices that start a strip";
inline constexpr unsigned not_emitted = 4;

std::string output_label(ir::Stage stage, const ir::Varying& output);

// Adds the contents of every buffer and image that the shaders could write.
void record_memory(std::span<const ir::Shader> shaders, World& world, Outcome& outcome);

}  // namespace genslc::tools
