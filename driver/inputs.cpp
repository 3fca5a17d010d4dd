#include "driver/inputs.h"

#include "frontend/arb/program.h"
#include "frontend/glsl/text.h"
#include "frontend/spirv/binary.h"

namespace genslc::driver {
namespace {

constexpr std::string_view short_names[] = {"vert", "tesc", "tese", "geom", "frag", "comp"};
constexpr std::string_view long_names[] = {"vertex",   "tesscontrol", "tesseval",
                                           "geometry", "fragment",    "compute"};

}  // namespace

bool is_spirv(const Input& input) {
  const auto& [name, text] = input.source;
  return frontend::is_spirv(text) || input.is_spirv_assembly ||
         (!input.is_glsl && (name.ends_with(".spvasm") || name.ends_with(".spv")));
}

bool is_glsl(const Input& input) {
  return !is_spirv(input) && !frontend::is_arb_program(input.source.text);
}

std::string_view short_name(ir::Stage stage) { return short_names[static_cast<size_t>(stage)]; }

std::optional<ir::Stage> find_stage(std::string_view name) {
  for (size_t i = 0; i < std::size(short_names); ++i) {
    if (name == short_names[i] || name == long_names[i]) return static_cast<ir::Stage>(i);
  }
  return std::nullopt;
}

std::optional<ir::Stage> stage_of_file(std::string_view name) {
  if (name.ends_with(".glsl")) name = name.substr(0, name.rfind('.'));
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? std::nullopt : find_stage(name.substr(dot + 1));
}

std::optional<ir::Stage> stage_of_glsl(const Input& input) {
  if (input.stage) return input.stage;
  const frontend::SourceText text(input.source.text);
  const std::string_view pragma = text.stage_pragma();
  return pragma.empty() ? stage_of_file(input.source.name) : find_stage(pragma);
}

}  // namespace genslc::driver
