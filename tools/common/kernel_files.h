#pragma once

#include <filesystem>

#include "isa/statistics.h"
#include "isa/target.h"

namespace genslc::tools {

// Returns the costs of a file of raw Gen machine code, from any compiler. Padding after the kernel
// is not counted. Throws ToolError or gen::EncodingError.
isa::Statistics estimate_kernel_file(const isa::Target& target, const std::filesystem::path& path);

}  // namespace genslc::tools
