// Limits on a SPIR-V module that must be checked before the importer runs. Each function throws an
// ir::Error.

#pragma once

#include <cstdint>
#include <span>

namespace genslc::driver {

// The validator's time grows with the square of the number of branches, and with the cube of their
// nesting depth.
void check_validation_cost(std::span<const uint32_t> words);

// glslang computes offsets in 32 bits, and does not notice when they overflow.
void check_block_sizes(std::span<const uint32_t> words);

}  // namespace genslc::driver
