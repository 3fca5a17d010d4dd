// The floats of a `vf` immediate.

#pragma once

#include <cstdint>
#include <optional>

namespace genslc::gen {

// The eight-bit form of a single, if it has one: a sign, three bits of exponent and four of
// fraction. What would be 0.125 is zero.
constexpr std::optional<uint8_t> as_quarter_float(uint32_t bits) {
  constexpr uint32_t least = 124 << 23, dropped = (1 << 19) - 1;
  const uint32_t sign = bits >> 31 << 7, size = bits & 0x7FFFFFFF;
  if (size == 0) return sign;
  if (size <= least || size >= least + (8 << 23) || (size & dropped) != 0) return std::nullopt;
  return sign | (size - least) >> 19;
}

}  // namespace genslc::gen
