// What a shader asks of its float arithmetic, beyond the usual rules. Those are to round to
// nearest, to keep or flush denormals at will, and to assume that no value is a NaN or an infinity.

#pragma once

#include <cstdint>

#include "ir/type.h"

namespace genslc::ir {

// Each field is a set of sizes: 1 for halves, 2 for singles and 4 for doubles.
struct FloatControls {
  uint8_t keeps_denormals = 0;
  uint8_t flushes_denormals = 0;
  uint8_t rounds_to_zero = 0;
  uint8_t keeps_specials = 0;  // NaN, infinity and the sign of zero.

  bool operator==(const FloatControls&) const = default;
};

// The type's member of such a set. Only floats have one.
constexpr uint8_t size_bit(Type type) { return type.is_float() ? type.bits / 16 : 0; }
constexpr bool includes(uint8_t sizes, Type type) { return (sizes & size_bit(type)) != 0; }

}  // namespace genslc::ir
