// Floats with a five-bit exponent: IEEE half precision, and the unsigned 11- and 10-bit formats.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace genslc::sim {

inline constexpr unsigned half_mantissa_bits = 10;

inline float from_small_float(uint32_t bits, int mantissa_bits = half_mantissa_bits) {
  const int exponent = bits >> mantissa_bits & 31;
  const uint32_t mantissa = bits & ((1 << mantissa_bits) - 1);
  float magnitude = mantissa ? NAN : INFINITY;
  if (exponent != 31) {
    const uint32_t significand = mantissa | (exponent != 0) << mantissa_bits;
    magnitude =
        std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - 15 - mantissa_bits);
  }
  return bits >> (mantissa_bits + 5) & 1 ? -magnitude : magnitude;
}

// Rounds in the host's current mode.
inline uint32_t to_small_float(double value, int mantissa_bits = half_mantissa_bits) {
  const uint32_t sign = std::signbit(value) << (mantissa_bits + 5);
  const uint32_t infinity = 31 << mantissa_bits;
  if (std::isnan(value)) return infinity | 1 << (mantissa_bits - 1);
  if (std::isinf(value)) return sign | infinity;
  // Just below 2^16, so that the rounding mode chooses between the largest value and infinity.
  value = std::clamp(value, -65535.9, 65535.9);
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  const uint32_t significand =
      std::abs(std::nearbyint(std::ldexp(value, mantissa_bits - exponent)));
  return sign | (((exponent + 14) << mantissa_bits) + significand);
}

}  // namespace genslc::sim
