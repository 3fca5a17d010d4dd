// The pipeline state that changes the code, by the names that --state takes.

#pragma once

#include "driver/compiler.h"
#include "tools/report/pipeline.h"

namespace genslc::tools {

// Applies "NAME=VALUE", or just "NAME" for a switch. Throws ToolError.
void set_state(std::string_view setting, driver::Options& options);

std::vector<report::Setting> state_of(const driver::Options& options);

// Returns rows for the help text: each name with its values, and what it means.
std::vector<std::pair<std::string, std::string>> describe_state();

}  // namespace genslc::tools
