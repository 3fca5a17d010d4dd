// The kernels under a folder that `stats --dump`, or another compiler's tool, wrote as
// SHADER/STAGE.simdN.bin. These throw ToolError.
#pragma once

#include <string>

#include "isa/target.h"

namespace genslc::tools {

// Prints their statistics, so that one cycle model can judge two compilers.
void print_estimates(const isa::Target& target, const std::string& folder);

// Decodes each, encodes it again and checks it. Prints what is wrong, and returns whether nothing
// is.
bool verify_kernels(const isa::Target& target, const std::string& folder);

}  // namespace genslc::tools
