// The library's entry: sources and options in, an object out. Whatever is wrong with the input is
// reported in diagnostics, and the function then returns nothing.

#pragma once

#include "driver/inputs.h"
#include "driver/object.h"
#include "driver/pipeline.h"

namespace genslc::driver {

using frontend::Diagnostic;
using frontend::Diagnostics;

struct Options {
  frontend::GlslOptions glsl;
  std::string entry_point;  // Of SPIR-V input. Empty for the first.
  std::vector<frontend::Specialization> specializations;
  uint8_t clip_planes = 0;  // GL's enabled user clip planes.
  bool fine_derivatives = false;
  bool validate_spirv = true;   // An invalid module may otherwise give wrong code.
  bool stops_at_spirv = false;  // Otherwise source of a stage that gets no machine code is refused.
  // Makes valid SPIR-V of what glslang gives for HLSL, or throws an ir::Error. Without it HLSL is
  // refused, and the library has no need of SPIRV-Tools' optimiser.
  std::function<void(std::vector<uint32_t>& words)> legalise;
  bool keep_unused_resources = false;
  bool analyse = false;  // Fills in Object::analyses.
  PipelineOptions pipeline;
};

// Values for GlslOptions::limits that say what the target can do.
frontend::BuiltinLimits builtin_limits_of(const isa::Target& target);

// Adds those limits, the macro GENSLC_TARGET_NAME and the extensions that the target lacks, under
// what the options already say.
void describe_target_to_glsl(Options& options);

// The inputs are the stages of one pipeline, in any order. Several GLSL inputs for one stage are
// linked into one shader.
std::optional<Object> compile(std::span<const Input> inputs, const Options& options,
                              Diagnostics& diagnostics);

// The steps of compile(), for tools that stop early or time them.

struct Module {
  std::string name;
  frontend::SpirvModule spirv;
  std::optional<ir::Shader> assembly;  // An ARB program goes straight to IR, and has no SPIR-V.
  frontend::Linkage linkage = frontend::Linkage::neighbours;
  bool is_from_source = false;
  bool is_validated = false;
};

// The words of a SPIR-V input, which may be text, before any check. Throws an ir::Error.
std::vector<uint32_t> words_of(const Input& input, const Options& options);

struct ImportedPipeline {
  std::vector<ir::Shader> shaders;  // In pipeline order.
  std::vector<std::string> names;   // Of the input that each came from.
};

std::optional<std::vector<Module>> to_spirv(std::span<const Input> inputs, const Options& options,
                                            Diagnostics& diagnostics);
std::optional<ImportedPipeline> to_ir(std::span<const Module> modules, const Options& options,
                                      Diagnostics& diagnostics);
std::optional<Object> to_object(ImportedPipeline pipeline, const Options& options,
                                Diagnostics& diagnostics);

}  // namespace genslc::driver
