#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// A binary output in the form that -mfmt asks for. A header's array is named after `path` unless
// the options have a symbol.
std::string embed(std::string bytes, const OutputOptions& options, const std::string& path);

}  // namespace genslc::tools
