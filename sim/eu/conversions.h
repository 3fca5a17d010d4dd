// Conversions between the types in registers and the host types in which arithmetic is done.
#pragma once

#include <concepts>
#include <limits>
#include <utility>

#include "isa/gen/operand.h"
#include "sim/half.h"

namespace genslc::sim {

struct Half {
  uint16_t bits;

  explicit operator float() const { return from_small_float(bits); }
};

// Calls `action` with a value of the host type that is laid out like `type`.
template <class Action>
[[gnu::always_inline]] inline auto with_stored_type(gen::Type type, Action action) {
  switch (type) {
    case gen::Type::f:
    case gen::Type::vf: return action(float{});
    case gen::Type::ud: return action(uint32_t{});
    case gen::Type::d: return action(int32_t{});
    case gen::Type::uw:
    case gen::Type::uv: return action(uint16_t{});
    case gen::Type::w:
    case gen::Type::v: return action(int16_t{});
    case gen::Type::ub: return action(uint8_t{});
    case gen::Type::b: return action(int8_t{});
    case gen::Type::df: return action(double{});
    case gen::Type::uq: return action(uint64_t{});
    case gen::Type::q: return action(int64_t{});
    case gen::Type::hf: break;
  }
  return action(Half{});
}

// Half floats are compared as floats.
template <class Stored>
auto as_number(Stored value) {
  if constexpr (std::same_as<Stored, Half>) {
    return static_cast<float>(value);
  } else {
    return value;
  }
}

// Floats truncate and clamp, and NaN gives 0.
template <std::integral To, std::floating_point From>
To float_to_integer(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(value)) return 0;
  if (value <= static_cast<From>(Limits::min())) return Limits::min();
  return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
}

template <class To, class From>
To convert(From value) {
  if constexpr (std::same_as<To, Half>) {
    return {static_cast<uint16_t>(to_small_float(value))};
  } else if constexpr (std::integral<To> && std::floating_point<From>) {
    return float_to_integer<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

// A float destination is clamped to [0, 1], with NaN as 0; an integer one to its type's range.
template <class To, class From>
To convert_saturating(From value) {
  if constexpr (!std::integral<To>) {
    return convert<To>(value > 0 ? std::min(value, From{1}) : From{0});
  } else if constexpr (std::integral<From>) {
    using Limits = std::numeric_limits<To>;
    if (std::cmp_less(value, Limits::min())) return Limits::min();
    return std::cmp_greater(value, Limits::max()) ? Limits::max() : static_cast<To>(value);
  } else {
    return convert<To>(value);
  }
}

// Decodes an element of a `vf` immediate: a sign, three bits of exponent and four of mantissa.
inline float from_restricted_float(uint8_t bits) {
  const uint32_t magnitude = bits & 0x7F ? ((bits & 0x7F) << 19) + (124 << 23) : 0;
  return std::bit_cast<float>((bits & 0x80u) << 24 | magnitude);
}

template <class T>
T packed_element(const gen::Operand& immediate, unsigned lane) {
  if (immediate.type == gen::Type::vf)
    return convert<T>(from_restricted_float(immediate.value >> lane % 4 * 8));
  const int nibble = immediate.value >> lane % 8 * 4 & 15;
  return immediate.type == gen::Type::v && nibble >= 8 ? nibble - 16 : nibble;
}

}  // namespace genslc::sim
