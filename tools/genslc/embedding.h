#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Converts a binary output to the form that -mfmt asks for. A header's array is named after `path`
// unless the options give a symbol.
std::string embed(std::string bytes, const OutputOptions& options, const std::string& path);

}  // namespace genslc::tools
