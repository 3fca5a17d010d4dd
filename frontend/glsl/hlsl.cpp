#include "frontend/glsl/hlsl.h"

namespace genslc::frontend {

static_assert(number_of(ir::Stage::compute) == EShLangCompute &&
              number_of(OtherStage::ray_generation) == EShLangRayGen &&
              number_of(OtherStage::callable) == EShLangCallable &&
              number_of(OtherStage::mesh) == EShLangMesh);

unsigned hlsl_rules(const HlslOptions& options) {
  if (!options.is_source_language) return 0;
  return EShMsgReadHlsl | (options.has_16_bit_types ? EShMsgHlslEnable16BitTypes : EShMsgDefault);
}

void apply_hlsl_options(glslang::TShader& shader, const HlslOptions& options, bool is_vulkan) {
  std::vector<std::string> triples;
  for (const auto& [stage, name, set, binding] : options.registers) {
    if (!stage || number_of(*stage) == static_cast<unsigned>(shader.getStage()))
      triples.insert(triples.end(), {name, std::to_string(set), std::to_string(binding)});
  }
  if (!triples.empty()) shader.setResourceSetBinding(triples);
  if (options.maps_by_register) shader.setHlslIoMapping(true);
  if (options.has_reflection) shader.setEnvTargetHlslFunctionality1();
  if (!options.is_source_language) return;
  shader.setEnvInput(glslang::EShSourceHlsl, shader.getStage(),
                     is_vulkan ? glslang::EShClientVulkan : glslang::EShClientOpenGL, 100);
  shader.setEntryPoint(options.entry_point.empty() ? "main" : options.entry_point.c_str());
  shader.setInvertY(options.inverts_y);
}

}  // namespace genslc::frontend
