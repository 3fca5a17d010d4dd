// Parses the arguments that all tools share. For an invalid one, each function throws a ToolError
// that lists the valid values.

#pragma once

#include "driver/pipeline.h"

namespace genslc::tools {

// The length that genslc-db and genslc-run give to an unsized array, as a driver would have to.
inline constexpr uint16_t assumed_array_length = 32;

const isa::Target& target_named(std::string_view name);
std::string target_names();

// `flag` is what follows -f: "no-NAME".
void disable_pass(std::string_view flag, driver::PipelineOptions& options);

}  // namespace genslc::tools
