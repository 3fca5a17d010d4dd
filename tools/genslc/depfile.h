// Writes dependency rules for Make and Ninja. Both functions throw ToolError for a name that either
// tool would misread however it was escaped.

#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

std::string escape_target(const std::string& path);

// `output` is the target unless the options name others.
std::string make_rule(const std::string& output, std::span<const InputFile> inputs,
                      std::span<const std::string> includes, const DependencyOptions& options);

}  // namespace genslc::tools
