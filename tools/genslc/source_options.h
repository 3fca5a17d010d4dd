// glslc's options for how source is read.

#pragma once

#include "tools/genslc/arguments.h"
#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Returns whether the current argument was one of them.
bool take_source_option(Arguments& arguments, CommandLine& line);

}  // namespace genslc::tools
