#pragma once

#include <string>

#include "isa/target.h"

namespace genslc::tools {

// Prints the statistics of the kernels under a folder that `stats --dump`, or another compiler's
// tool, wrote as SHADER/STAGE.simdN.bin. So one cycle model can judge two compilers. Throws
// ToolError.
void print_estimates(const isa::Target& target, const std::string& folder);

}  // namespace genslc::tools
