#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Adds the warnings that options such as -Wspills turn on, and then applies -w and -Werror to all
// warnings.
void apply_warning_options(const WarningOptions& options,
                           std::span<const report::Pipeline> pipelines,
                           driver::Diagnostics& diagnostics);

}  // namespace genslc::tools
