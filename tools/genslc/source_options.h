// Parses the options, mostly glslc's, that control how source is read.

#pragma once

#include "tools/genslc/arguments.h"
#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Returns whether the current argument was one of these options.
bool take_source_option(Arguments& arguments, CommandLine& line);

}  // namespace genslc::tools
