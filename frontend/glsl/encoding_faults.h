// Where glslang writes a module's words wrongly.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace genslc::frontend {

// An instruction's length has 16 bits, and glslang lets it wrap.
bool has_whole_instructions(std::span<const uint32_t> words);

// Whether a vector is made straight from a depth comparison, as for a legacy shadow lookup.
bool widens_a_depth_comparison(std::span<const uint32_t> words);

// glslang 12 extends the sign of each byte that is not ASCII over the rest of its word.
void restore_file_name(std::span<uint32_t> words, std::string_view name);

}  // namespace genslc::frontend
