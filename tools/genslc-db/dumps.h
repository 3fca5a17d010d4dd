// Commands that read a folder of kernels named SHADER/STAGE.simdN.bin, as `stats --dump` or another
// compiler's tool writes them. They throw ToolError.
#pragma once

#include <string>

#include "isa/target.h"

namespace genslc::tools {

// Prints the statistics of each kernel, so that two compilers can be compared under one cycle
// model.
void print_estimates(const isa::Target& target, const std::string& folder);

// Decodes each kernel, encodes it again and checks it against the hardware's rules. Prints the
// problems, and returns true if there are none.
bool verify_kernels(const isa::Target& target, const std::string& folder);

}  // namespace genslc::tools
