// Arguments that every tool takes. Each function throws ToolError, listing what would be valid.

#pragma once

#include "driver/pipeline.h"

namespace genslc::tools {

// For the tools that stand in for a driver, and so choose the length of an unsized array.
inline constexpr uint16_t assumed_array_length = 32;

const isa::Target& target_named(std::string_view name);
std::string target_names();

// `flag` is what follows -f: "no-NAME".
void disable_pass(std::string_view flag, driver::PipelineOptions& options);

}  // namespace genslc::tools
