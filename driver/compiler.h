// The compiler's top level, which turns sources and options into an object. If the input has an
// error, each function adds it to the diagnostics and returns nothing.

#pragma once

#include "driver/inputs.h"
#include "driver/object.h"
#include "driver/pipeline.h"

namespace genslc::driver {

using frontend::Diagnostic;
using frontend::Diagnostics;

struct Options {
  frontend::GlslOptions glsl;
  std::string entry_point;  // For SPIR-V input. If it is empty, the first one is used.
  std::vector<frontend::Specialization> specializations;
  uint8_t clip_planes = 0;  // GL's enabled user clip planes.
  bool fine_derivatives = false;
  bool validate_spirv = true;   // Without validation, an invalid module may give wrong code.
  bool stops_at_spirv = false;  // Allows stages that compile only to SPIR-V, such as mesh shaders.
  // Turns glslang's output for HLSL into valid SPIR-V, or throws an ir::Error. If it is not set,
  // HLSL is refused. It is a callback so that the library need not link SPIRV-Tools' optimiser.
  std::function<void(std::vector<uint32_t>& words)> legalise;
  bool keep_unused_resources = false;
  bool analyse = false;  // Fills in Object::analyses.
  PipelineOptions pipeline;
};

// Returns the target's values for the gl_Max... constants, for GlslOptions::limits.
frontend::BuiltinLimits builtin_limits_of(const isa::Target& target);

// Adds the target's limits, the macro GENSLC_TARGET_NAME and the list of extensions that the target
// lacks to the GLSL options. Limits and macros that the options already set take precedence.
void describe_target_to_glsl(Options& options);

// The inputs are the stages of one pipeline, in any order. Several GLSL inputs for one stage are
// linked into one shader.
std::optional<Object> compile(std::span<const Input> inputs, const Options& options,
                              Diagnostics& diagnostics);

// The rest of this file exposes the steps of compile(), for tools that stop early or time them.

struct Module {
  std::string name;
  frontend::SpirvModule spirv;
  std::optional<ir::Shader> assembly;  // An ARB program or IR text, which have no SPIR-V.
  frontend::Linkage linkage = frontend::Linkage::neighbours;
  bool is_from_source = false;
  bool is_validated = false;
};

// Returns the unvalidated words of a SPIR-V input, and assembles it first if it is text. Throws an
// ir::Error.
std::vector<uint32_t> words_of(const Input& input, const Options& options);

struct ImportedPipeline {
  std::vector<ir::Shader> shaders;  // In pipeline order.
  std::vector<std::string> names;   // The name of the input that each shader came from.
};

std::optional<std::vector<Module>> to_spirv(std::span<const Input> inputs, const Options& options,
                                            Diagnostics& diagnostics);
std::optional<ImportedPipeline> to_ir(std::span<const Module> modules, const Options& options,
                                      Diagnostics& diagnostics);
std::optional<Object> to_object(ImportedPipeline pipeline, const Options& options,
                                Diagnostics& diagnostics);

}  // namespace genslc::driver
