// Compiles HLSL to valid SPIR-V, with glslang's front end and then Options::legalise.

#pragma once

#include "driver/compiler.h"

namespace genslc::driver {

// Returns the front end's options for one GLSL or HLSL input.
frontend::GlslOptions source_options(const Input& input, const Options& options);

std::optional<Module> read_hlsl(const Input& input, frontend::SourceStage stage,
                                const Options& options, Diagnostics& diagnostics);

}  // namespace genslc::driver
