#include "driver/inputs.h"

#include "driver/ir_input.h"
#include "frontend/arb/program.h"
#include "frontend/glsl/text.h"
#include "frontend/spirv/binary.h"

namespace genslc::driver {
namespace {

using frontend::OtherStage;
using frontend::SourceStage;

struct StageNames {
  SourceStage stage;
  std::string_view suffix, pragma;
};

// In the order of number_of().
constexpr StageNames stage_names[] = {{ir::Stage::vertex, "vert", "vertex"},
                                      {ir::Stage::tess_control, "tesc", "tesscontrol"},
                                      {ir::Stage::tess_evaluation, "tese", "tesseval"},
                                      {ir::Stage::geometry, "geom", "geometry"},
                                      {ir::Stage::fragment, "frag", "fragment"},
                                      {ir::Stage::compute, "comp", "compute"},
                                      {OtherStage::ray_generation, "rgen", "raygen"},
                                      {OtherStage::intersection, "rint", "intersect"},
                                      {OtherStage::any_hit, "rahit", "anyhit"},
                                      {OtherStage::closest_hit, "rchit", "closest"},
                                      {OtherStage::miss, "rmiss", "miss"},
                                      {OtherStage::callable, "rcall", "callable"},
                                      {OtherStage::task, "task", "task"},
                                      {OtherStage::mesh, "mesh", "mesh"}};

std::optional<SourceStage> stage_in_name(std::string_view name, std::string_view language_suffix) {
  if (name.ends_with(language_suffix)) name.remove_suffix(language_suffix.size());
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? std::nullopt : find_stage(name.substr(dot + 1));
}

std::optional<ir::Stage> with_machine_code(std::optional<SourceStage> stage) {
  const ir::Stage* own = stage ? std::get_if<ir::Stage>(&*stage) : nullptr;
  return own != nullptr ? std::optional(*own) : std::nullopt;
}

}  // namespace

bool is_spirv(const Input& input) {
  const auto& [name, text] = input.source;
  return frontend::is_spirv(text) || input.is_spirv_assembly ||
         (!input.is_glsl && !input.is_hlsl &&
          (name.ends_with(".spvasm") || name.ends_with(".spv")));
}

bool is_glsl(const Input& input) {
  return !is_spirv(input) && !is_hlsl(input) && !frontend::is_arb_program(input.source.text) &&
         !is_ir(input.source.text);
}

bool is_hlsl(const Input& input) {
  return !is_spirv(input) &&
         (input.is_hlsl || (!input.is_glsl && input.source.name.ends_with(".hlsl")));
}

std::string_view short_name(ir::Stage stage) {
  return stage_names[frontend::number_of(stage)].suffix;
}

std::optional<SourceStage> find_stage(std::string_view name) {
  for (const auto& [stage, suffix, pragma] : stage_names) {
    if (name == suffix || name == pragma) return stage;
  }
  return std::nullopt;
}

std::optional<ir::Stage> stage_of_file(std::string_view name) {
  return with_machine_code(stage_in_name(name, ".glsl"));
}

std::optional<SourceStage> stage_of_source(const Input& input) {
  if (input.stage) return input.stage;
  if (input.other_stage) return input.other_stage;
  const frontend::SourceText text(input.source.text);
  const std::string_view pragma = text.stage_pragma();
  return pragma.empty() ? stage_in_name(input.source.name, is_hlsl(input) ? ".hlsl" : ".glsl")
                        : find_stage(pragma);
}

std::optional<ir::Stage> stage_of_glsl(const Input& input) {
  return with_machine_code(stage_of_source(input));
}

}  // namespace genslc::driver
