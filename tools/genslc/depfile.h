// Rules for Make and Ninja. Both functions throw ToolError for a name that a rule cannot hold.

#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

std::string escape_for_make(std::string_view path);

// `output` is the target unless the options name others.
std::string make_rule(const std::string& output, std::span<const InputFile> inputs,
                      std::span<const std::string> includes, const DependencyOptions& options);

}  // namespace genslc::tools
