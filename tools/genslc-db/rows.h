// Formats the rows of the statistics CSV.

#pragma once

#include <string>
#include <string_view>

#include "isa/i915/checker.h"
#include "isa/statistics.h"

namespace genslc::tools {

inline constexpr std::string_view column_names =
    "shader,stage,simd,status,instructions,sends,loops,cycles,spills,fills,code_bytes,compile_us\n";

std::string kernel_row(std::string_view shader, std::string_view stage, std::string_view simd,
                       const isa::Statistics& statistics, std::string_view microseconds);
std::string i915_row(std::string_view shader, const i915::Usage& usage, size_t code_bytes,
                     std::string_view microseconds);
std::string failure_row(std::string_view shader, std::string_view stage, std::string_view reason);

}  // namespace genslc::tools
