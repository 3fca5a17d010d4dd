#pragma once

#include <string>

namespace genslc::tools {

// Returns a report of what changed between two outputs of `genslc-db stats`, or of any tool with
// the same columns. Throws ToolError.
std::string report(const std::string& before_path, const std::string& after_path);

}  // namespace genslc::tools
