// Limits on a SPIR-V module that the importer is too late for. Each throws an ir::Error.

#pragma once

#include <cstdint>
#include <span>

namespace genslc::driver {

// The validator's time grows with the square of the branches and the cube of their nesting.
void check_validation_cost(std::span<const uint32_t> words);

// glslang computes offsets in 32 bits, and lets them wrap.
void check_block_sizes(std::span<const uint32_t> words);

}  // namespace genslc::driver
