#pragma once

#include "tools/genslc-db/stats.h"

namespace genslc::tools {

// Prints how often each rewrite rule fires on the shaders, most often first. Throws ToolError.
void print_rule_counts(const StatsSettings& settings);

}  // namespace genslc::tools
