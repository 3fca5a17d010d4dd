#pragma once

#include "backend/i915/program.h"
#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

// Runs the program's CPU stages, and then its packet on the simulator. `shaders` are the IR from
// which it was compiled.
Outcome run_i915(const backend::i915::CompiledProgram& program, std::span<const ir::Shader> shaders,
                 Trial trial);

}  // namespace genslc::tools
