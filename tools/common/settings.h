// Parses the arguments that all tools share. For an invalid one, each function throws a ToolError
// that lists the valid values.

#pragma once

#include "driver/pipeline.h"

namespace genslc::tools {

// How many elements genslc-run binds to an array that the shader leaves unsized.
inline constexpr uint32_t usual_unsized_length = 32;

// A target without a bindless heap must be told that length, as a driver would have to tell it.
inline uint16_t assumed_array_length(const isa::Target& target) {
  return target.has(isa::Feature::bindless_surfaces) ? 0 : usual_unsized_length;
}

const isa::Target& target_named(std::string_view name);
std::string target_names();

// `flag` is what follows -f: "no-NAME".
void disable_pass(std::string_view flag, driver::PipelineOptions& options);

}  // namespace genslc::tools
