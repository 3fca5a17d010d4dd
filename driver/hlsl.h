// HLSL to legal SPIR-V.

#pragma once

#include "driver/compiler.h"

namespace genslc::driver {

// Those for one input of GLSL or HLSL.
frontend::GlslOptions source_options(const Input& input, const Options& options);

std::optional<Module> read_hlsl(const Input& input, frontend::SourceStage stage,
                                const Options& options, Diagnostics& diagnostics);

}  // namespace genslc::driver
