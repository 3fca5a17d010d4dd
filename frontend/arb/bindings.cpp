#include "frontend/arb/bindings.h"

#include <fmt/core.h>

namespace genslc::frontend::arb {
namespace {

using ir::Builtin;
using ir::Stage;
using ir::Varying;

constexpr ir::Type vec4 = ir::Type::f32.vector(4);
constexpr uint32_t texture_coordinates = 8, lights = 8, clip_planes = 8, program_matrices = 8;
constexpr uint32_t generic_attributes = 16;

// A conventional attribute has the location of the generic one that it may alias.
Varying attribute(std::string name, uint32_t location, unsigned rows = 4) {
  return {std::move(name), ir::Type::f32.vector(rows), Builtin::none,
          static_cast<int32_t>(location)};
}

Varying texture_coordinate(Tokens& tokens) {
  return {fmt::format("gl_TexCoord[{}]", tokens.optional_subscript(texture_coordinates)), vec4};
}

const char* color_name(Tokens& tokens) {
  return tokens.take_member({"primary", "secondary"}) == "secondary" ? "SecondaryColor" : "Color";
}

std::string_view face(Tokens& tokens) {
  return tokens.take_member({"front", "back"}) == "back" ? "back" : "front";
}

[[noreturn]] void refuse_blending(const Tokens& tokens) {
  throw ir::Error::unsupported("ARB_vertex_blend and ARB_matrix_palette", tokens.location());
}

Varying vertex_attribute(Tokens& tokens) {
  const std::string_view name = tokens.member(
      {"position", "normal", "color", "fogcoord", "texcoord", "attrib", "weight", "matrixindex"});
  if (name == "position") return vertex_position();
  if (name == "normal") return attribute("gl_Normal", 2, 3);
  if (name == "fogcoord") return attribute("gl_FogCoord", 5, 1);
  if (name == "color") {
    const std::string color = color_name(tokens);
    return attribute("gl_" + color, color == "Color" ? 3 : 4);
  }
  if (name == "texcoord") {
    const uint32_t unit = tokens.optional_subscript(texture_coordinates);
    return attribute(fmt::format("gl_MultiTexCoord{}", unit), 8 + unit);
  }
  if (name != "attrib") refuse_blending(tokens);
  const uint32_t index = tokens.subscript(generic_attributes);
  return attribute(fmt::format("vertex.attrib[{}]", index), index);
}

Varying fragment_attribute(Tokens& tokens) {
  const std::string_view name = tokens.member({"color", "texcoord", "fogcoord", "position"});
  if (name == "texcoord") return texture_coordinate(tokens);
  if (name == "fogcoord") return fog_coordinate();
  if (name == "position") return {std::string(window_position), vec4};
  return {.name = fmt::format("gl_{}", color_name(tokens)),
          .type = vec4,
          .interpolation = ir::Interpolation::shade_model};
}

class ParameterParser {
 public:
  ParameterParser(Tokens& tokens, Stage stage, bool allows_ranges)
      : tokens_(tokens), is_vertex_(stage == Stage::vertex), allows_ranges_(allows_ranges) {}

  std::vector<Parameter> run() {
    if (tokens_.take("program")) return program_parameters();
    if (!tokens_.take("state")) return {constant()};
    name_ = "state";
    const std::string_view group = is_vertex_
                                       ? member({"material", "light", "lightmodel", "lightprod",
                                                 "fog", "matrix", "texgen", "clip", "point"})
                                       : member({"material", "light", "lightmodel", "lightprod",
                                                 "fog", "matrix", "texenv", "depth"});
    if (group == "matrix") return matrix_rows();
    if (group == "material" || group.starts_with("light")) {
      lighting_state(group);
    } else {
      other_state(group);
    }
    return {{name_}};
  }

 private:
  struct Range {
    uint32_t first, last;
  };

  // These append the words and subscripts that they parse to `name_`.
  std::string_view member(std::initializer_list<std::string_view> words) {
    return add(tokens_.member(words));
  }
  std::string_view add(std::string_view word) {
    if (!word.empty()) name_.append(".").append(word);
    return word;
  }
  void add(uint32_t subscript) { name_ += fmt::format("[{}]", subscript); }

  float signed_number() {
    if (tokens_.take("-")) return -tokens_.number();
    tokens_.take("+");
    return tokens_.number();
  }

  Parameter constant() {
    Parameter parameter;
    if (!tokens_.take("{")) {
      parameter.literal.fill(signed_number());
      return parameter;
    }
    size_t count = 0;
    do {
      parameter.literal[count++] = signed_number();
    } while (count < 4 && tokens_.take(","));
    tokens_.expect("}");
    return parameter;
  }

  Range range(uint32_t limit) {
    tokens_.expect("[");
    const uint32_t first = tokens_.integer(limit);
    const uint32_t last = allows_ranges_ && tokens_.take("..") ? tokens_.integer(limit) : first;
    tokens_.expect("]");
    if (last < first) tokens_.fail("the range runs backwards");
    return {first, last};
  }

  std::vector<Parameter> elements(Range range) const {
    std::vector<Parameter> parameters;
    for (uint32_t i = range.first; i <= range.last; ++i)
      parameters.push_back({fmt::format("{}[{}]", name_, i)});
    return parameters;
  }

  std::vector<Parameter> program_parameters() {
    name_ = is_vertex_ ? "vertex_program" : "fragment_program";
    member({"env", "local"});
    return elements(range(most_parameters));
  }

  std::vector<Parameter> matrix_rows() {
    const std::string_view matrix =
        member({"modelview", "projection", "mvp", "texture", "program", "palette"});
    if (matrix == "palette" ||
        (matrix == "modelview" && tokens_.optional_subscript(most_parameters) != 0))
      refuse_blending(tokens_);
    if (matrix == "texture") add(tokens_.optional_subscript(texture_coordinates));
    if (matrix == "program") add(tokens_.subscript(program_matrices));
    add(tokens_.take_member({"inverse", "transpose", "invtrans"}));
    const bool is_whole = allows_ranges_ && tokens_.peek() != ".";
    is_whole ? add("row") : member({"row"});
    return elements(is_whole ? Range{0, 3} : range(4));
  }

  void lighting_state(std::string_view group) {
    if (group == "light" || group == "lightprod") add(tokens_.subscript(lights));
    if (group == "light") {
      if (member({"ambient", "diffuse", "specular", "position", "attenuation", "spot", "half"}) ==
          "spot")
        member({"direction"});
      return;
    }
    if (group == "lightmodel" && !add(tokens_.take_member({"ambient"})).empty()) return;
    add(face(tokens_));
    if (group == "lightmodel") member({"scenecolor"});
    if (group == "lightprod") member({"ambient", "diffuse", "specular"});
    if (group == "material") member({"ambient", "diffuse", "specular", "emission", "shininess"});
  }

  void other_state(std::string_view group) {
    if (group == "texgen" || group == "texenv")
      add(tokens_.optional_subscript(texture_coordinates));
    if (group == "clip") add(tokens_.subscript(clip_planes));
    if (group == "texgen") {
      member({"eye", "object"});
      member({"s", "t", "r", "q"});
    }
    if (group == "texenv") member({"color"});
    if (group == "clip") member({"plane"});
    if (group == "fog") member({"color", "params"});
    if (group == "point") member({"size", "attenuation"});
    if (group == "depth") member({"range"});
  }

  Tokens& tokens_;
  bool is_vertex_, allows_ranges_;
  std::string name_;
};

}  // namespace

Varying fog_coordinate() { return {"gl_FogFragCoord"}; }
Varying vertex_position() { return attribute("gl_Vertex", 0); }
Varying position_result() { return {"gl_Position", vec4, Builtin::position}; }
Varying color_result() { return {"gl_FragColor", vec4, Builtin::frag_color, 0}; }

Varying parse_attribute(Tokens& tokens, Stage stage) {
  return stage == Stage::vertex ? vertex_attribute(tokens) : fragment_attribute(tokens);
}

Varying parse_result(Tokens& tokens, Stage stage) {
  if (stage == Stage::fragment) {
    if (tokens.member({"color", "depth"}) == "color") return color_result();
    return {"gl_FragDepth", ir::Type::f32, Builtin::frag_depth};
  }
  const std::string_view name =
      tokens.member({"position", "color", "fogcoord", "pointsize", "texcoord"});
  if (name == "position") return position_result();
  if (name == "fogcoord") return fog_coordinate();
  if (name == "pointsize") return {"gl_PointSize", ir::Type::f32, Builtin::point_size};
  if (name == "texcoord") return texture_coordinate(tokens);
  const char* side = face(tokens) == "back" ? "Back" : "Front";
  return {fmt::format("gl_{}{}", side, color_name(tokens)), vec4};
}

bool at_parameter(const Tokens& tokens) {
  const std::string_view token = tokens.peek();
  return tokens.at_number() || token == "{" || token == "state" || token == "program";
}

std::vector<Parameter> parse_parameters(Tokens& tokens, Stage stage, bool allows_ranges) {
  return ParameterParser(tokens, stage, allows_ranges).run();
}

}  // namespace genslc::frontend::arb
