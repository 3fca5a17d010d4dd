#pragma once

#include "tools/genslc-run/run.h"

namespace genslc::tools {

// Runs a .shader_test file as piglit's shader_runner would, once for each SIMD width compiled.
Verdict run_script(const frontend::Source& file, const RunSettings& settings);

}  // namespace genslc::tools
