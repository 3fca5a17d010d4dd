// The importer's limits. Each is far above what real shaders need.

#pragma once

#include <cstdint>

namespace genslc::frontend::limits {

inline constexpr uint32_t ids = 0x3FFFFF;  // SPIR-V's universal limit on the id bound.
inline constexpr uint32_t inlined_instructions = 2'000'000;
inline constexpr uint32_t nesting = 1024;  // For control flow and calls together.
inline constexpr uint32_t type_nesting = 64;
// Scalars, vectors and matrices in a variable or value that is not in a buffer.
inline constexpr uint32_t aggregate_parts = 1U << 20;
inline constexpr uint32_t array_descriptors = 1U << 20;
inline constexpr uint32_t reflected_members = 65536;
inline constexpr uint32_t buffer_bytes = 1U << 31;
inline constexpr uint32_t loose_uniform_bytes = 1U << 20;
inline constexpr uint32_t varying_parts = 1024;

}  // namespace genslc::frontend::limits
