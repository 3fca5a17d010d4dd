#include "tools/genslc-run/script/program.h"

#include <algorithm>

#include "tools/genslc-run/launch.h"

namespace genslc::tools {
namespace {

// What GL does for a stage without a shader, with lighting, fog and texturing off.
constexpr std::string_view fixed_vertex_stage = R"(#version 110
void main() {
  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
  gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;
  gl_FrontColor = gl_Color;
  gl_FrontSecondaryColor = gl_SecondaryColor;
  gl_TexCoord[0] = gl_MultiTexCoord0;
})";
constexpr std::string_view fixed_fragment_stage = R"(#version 110
void main() { gl_FragColor = gl_Color; })";

void supply_missing(std::vector<driver::Input>& inputs, ir::Stage stage, std::string_view text) {
  if (std::ranges::count(inputs, stage, &driver::Input::stage) != 0) return;
  inputs.push_back({{"fixed function", std::string(text)}, stage});
}

}  // namespace

Program::Program(const driver::ShaderTest& test, const driver::Options& options)
    : options_(options) {
  options_.glsl = test.glsl_options(options.glsl);
  for (const driver::Input& input : test.shaders) {
    (input.stage == ir::Stage::compute ? compute_ : graphics_).push_back(input);
  }
  supply_missing(graphics_, ir::Stage::vertex, fixed_vertex_stage);
  supply_missing(graphics_, ir::Stage::fragment, fixed_fragment_stage);
}

const Program::Variant& Program::variant(const ProgramKey& key) {
  const auto found = std::ranges::find(variants_, key, &Variant::key);
  if (found != variants_.end()) return *found;
  if (key.compute && compute_.empty()) throw Verdict::fail("there is no compute shader");

  driver::Options options = options_;
  options.pipeline.key = key.pipeline;
  options.clip_planes = key.clip_planes;
  options.fine_derivatives = key.fine_derivatives;
  options.glsl.depth_texture_mode = key.depth_mode;
  driver::Diagnostics diagnostics;
  const auto object = driver::compile(key.compute ? compute_ : graphics_, options, diagnostics);
  if (!object) throw verdict_of(diagnostics);

  // Only what a driver would find in the file is used.
  Variant& variant =
      variants_.emplace_back(key, driver::read_object(driver::write_object(*object)));
  for (const backend::CompiledStage& stage : variant.object.stages) {
    auto& kernels = variant.kernels.emplace_back();
    for (const backend::Kernel& kernel : stage.kernels) {
      kernels.push_back(load_kernel(*object->target, kernel));
    }
  }
  return variant;
}

size_t Program::width_count() const {
  size_t count = 1;
  for (const Variant& variant : variants_) {
    for (const auto& kernels : variant.kernels) count = std::max(count, kernels.size());
  }
  return count;
}

}  // namespace genslc::tools
