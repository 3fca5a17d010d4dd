// What glslc does to a module before it writes it, by way of SPIRV-Tools. Throws ToolError.

#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Does nothing without -O or -Os.
void optimise_spirv(std::vector<uint32_t>& words, const CommandLine& line, bool keeps_names);

std::string disassemble_spirv(const std::vector<uint32_t>& words);

std::string spirv_tools_version();

}  // namespace genslc::tools
