// Parses the bindings of an ARB program, which are the names for GL state, attributes and results.

#pragma once

#include <vector>

#include "frontend/arb/tokens.h"
#include "ir/interface.h"

namespace genslc::frontend::arb {

inline constexpr uint32_t most_parameters = 4096;

// A parameter is either named GL state or, if `name` is empty, the constant `literal`.
struct Parameter {
  std::string name;
  std::array<float, 4> literal = {0, 0, 0, 1};
};

// fragment.position is not a varying, but is described as one with this name.
inline constexpr std::string_view window_position = "gl_FragCoord";

ir::Varying fog_coordinate();
ir::Varying vertex_position();
ir::Varying position_result();
ir::Varying color_result();

// Each parses the rest of a binding, after its first word: "vertex" or "fragment" for an attribute,
// and "result" for a result.
ir::Varying parse_attribute(Tokens& tokens, ir::Stage stage);
ir::Varying parse_result(Tokens& tokens, ir::Stage stage);

bool at_parameter(const Tokens& tokens);
// Parses a constant, "state..." or "program...". It returns several parameters only if
// `allows_ranges` is set.
std::vector<Parameter> parse_parameters(Tokens& tokens, ir::Stage stage, bool allows_ranges);

}  // namespace genslc::frontend::arb
