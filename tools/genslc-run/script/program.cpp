#include "tools/genslc-run/script/program.h"

#include <algorithm>
#include <map>

#include "tools/genslc-run/launch.h"

namespace genslc::tools {
namespace {

// These shaders stand in for GL's fixed-function stages, with lighting, fog and texturing off.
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
  inputs.push_back({.source = {"fixed function", std::string(text)},
                    .stage = stage,
                    .linkage = frontend::Linkage::separate});
}

// A shader that exceeds a limit is a skip. The runner does not evaluate a script's requirements,
// which would have skipped it.
Verdict refusal_or_failure(const driver::Diagnostics& diagnostics) {
  Verdict verdict = verdict_of(diagnostics);
  if (std::ranges::find_if(diagnostics, &driver::Diagnostic::is_error)->kind ==
      ir::Error::Kind::over_limit)
    verdict.kind = Verdict::Kind::skip;
  return verdict;
}

}  // namespace

Program::Program(const driver::ShaderTest& test, const driver::Options& options)
    : is_separable_(test.shaders.front().linkage == frontend::Linkage::separate),
      options_(options) {
  options_.glsl = test.glsl_options(options.glsl);
  for (const driver::Input& input : test.shaders) {
    (input.stage == ir::Stage::compute ? compute_ : graphics_).push_back(input);
  }
  supply_missing(graphics_, ir::Stage::vertex, fixed_vertex_stage);
  supply_missing(graphics_, ir::Stage::fragment, fixed_fragment_stage);
}

driver::Object Program::compile(std::span<const driver::Input> inputs, const ProgramKey& key) {
  driver::Options options = options_;
  options.pipeline.key = key.pipeline;
  options.clip_planes = key.clip_planes;
  options.fine_derivatives = key.fine_derivatives;
  options.glsl.depth_texture_mode = key.depth_mode;
  driver::Diagnostics diagnostics;
  auto modules = driver::to_spirv(inputs, options, diagnostics);
  if (!modules) throw refusal_or_failure(diagnostics);
  for (driver::Module& module : *modules)
    name_located_uniforms(module.spirv.words, uniform_locations_);
  auto pipeline = driver::to_ir(*modules, options, diagnostics);
  const auto object =
      pipeline ? driver::to_object(std::move(*pipeline), options, diagnostics) : std::nullopt;
  if (!object) throw refusal_or_failure(diagnostics);
  // The round trip through the object file makes sure that the runner uses only what a driver would
  // find there.
  return driver::read_object(driver::write_object(*object));
}

// Compiles each stage separately. The two tessellation stages stay together, because they share the
// layout of the patch's URB entry.
driver::Object Program::compile_apart(ProgramKey key) {
  std::map<ir::Stage, std::vector<driver::Input>> parts;
  for (const driver::Input& input : graphics_) {
    const ir::Stage stage = input.stage.value();
    parts[stage == ir::Stage::tess_control ? ir::Stage::tess_evaluation : stage].push_back(input);
  }
  key.pipeline.has_geometry_stage = parts.contains(ir::Stage::geometry);
  driver::Object whole{.target = options_.pipeline.target};
  for (const auto& [stage, inputs] : parts) {
    driver::Object part = compile(inputs, key);
    if (part.i915) throw Verdict::skip("i915 has no separate shader objects");
    std::ranges::move(part.stages, std::back_inserter(whole.stages));
  }
  return whole;
}

const Program::Variant& Program::variant(const ProgramKey& key) {
  const auto found = std::ranges::find(variants_, key, &Variant::key);
  if (found != variants_.end()) return *found;
  if (key.compute && compute_.empty()) throw Verdict::fail("there is no compute shader");

  Variant& variant = variants_.emplace_back(key, key.compute     ? compile(compute_, key)
                                                 : is_separable_ ? compile_apart(key)
                                                                 : compile(graphics_, key));
  for (const backend::CompiledStage& stage : variant.object.stages) {
    auto& kernels = variant.kernels.emplace_back();
    for (const backend::Kernel& kernel : stage.kernels) {
      kernels.push_back(load_kernel(*variant.object.target, kernel));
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
