// The names by which a program reaches GL's state, its attributes and its results.

#pragma once

#include <vector>

#include "frontend/arb/tokens.h"
#include "ir/interface.h"

namespace genslc::frontend::arb {

inline constexpr uint32_t most_parameters = 4096;

// GL state, or `literal` if it has no name.
struct Parameter {
  std::string name;
  std::array<float, 4> literal = {0, 0, 0, 1};
};

// The name that fragment.position has in place of a varying's.
inline constexpr std::string_view window_position = "gl_FragCoord";

ir::Varying fog_coordinate();
ir::Varying vertex_position();
ir::Varying position_result();
ir::Varying color_result();

// Each starts after the first word: "vertex" or "fragment", and "result".
ir::Varying parse_attribute(Tokens& tokens, ir::Stage stage);
ir::Varying parse_result(Tokens& tokens, ir::Stage stage);

bool at_parameter(const Tokens& tokens);
// A constant, "state..." or "program...". Only with `allows_ranges` can there be several.
std::vector<Parameter> parse_parameters(Tokens& tokens, ir::Stage stage, bool allows_ranges);

}  // namespace genslc::frontend::arb
