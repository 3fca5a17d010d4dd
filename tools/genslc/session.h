#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Runs every job, even after one fails, and writes the outputs and reports. Returns whether
// everything succeeded. Throws ToolError.
bool run_session(const CommandLine& line);

}  // namespace genslc::tools
