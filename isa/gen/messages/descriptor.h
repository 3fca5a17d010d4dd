// What the descriptors of all units share.
#pragma once

#include "isa/gen/messages.h"

namespace genslc::gen::descriptor {

using isa::Encoding;
using isa::Erratum;
using isa::Feature;

// A field of a descriptor: call it to place a value, or use of() to read one.
struct Bits {
  unsigned high, low;

  constexpr uint32_t mask() const { return (2u << (high - low)) - 1; }
  constexpr uint32_t operator()(auto value) const {
    return (static_cast<uint32_t>(value) & mask()) << low;
  }
  constexpr uint32_t of(uint32_t word) const { return word >> low & mask(); }
  constexpr uint8_t byte_of(uint32_t word) const { return of(word); }
  constexpr bool set_in(uint32_t word) const { return of(word) != 0; }
  constexpr int8_t signed_of(uint32_t word) const {
    return static_cast<int32_t>(word << (31 - high)) >> (31 - high + low);
  }
};

inline constexpr Bits length_bits{28, 25}, response_bits{24, 20}, header_bit{19, 19},
    surface_bits{7, 0};

// A message that is too long for one payload must be a split send, so the excess starts out in the
// second payload.
inline Message make(Unit unit, uint32_t control, bool header, unsigned length, unsigned response) {
  const unsigned first = length < 15 ? length : 15;
  return {.descriptor = control | header_bit(header) | length_bits(first) | response_bits(response),
          .second_length = length - first,
          .unit = unit};
}

// For the units that move data: an optional header of one register, then parameters of `simd`
// dwords each.
inline Message make_simd(const isa::Target& target, Unit unit, uint32_t control, bool header,
                         unsigned simd, unsigned parameters, unsigned results) {
  const unsigned each = target.registers.registers_per_value(simd);
  return make(unit, control, header, header + parameters * each, results * each);
}

inline uint8_t registers_after(const Message& message, unsigned others) {
  return message.length() > others ? message.length() - others : 0;
}

inline constexpr Bits port_type{18, 14};

// Data port messages are built and read in Haswell's form. These functions translate to and from
// the forms of older targets. A message that the target lacks goes to the null unit.
Message to_port_of(const isa::Target& target, Message message);
Message from_port_of(const isa::Target& target, Message message);

DecodedMessage decode_sampler(const isa::Target& target, const Message& message);
DecodedMessage decode_urb(const isa::Target& target, const Message& message);
DecodedMessage decode_render_target(const Message& message);
DecodedMessage decode_data_cache(const isa::Target& target, const Message& message);
DecodedMessage decode_data_cache1(const isa::Target& target, const Message& message);

}  // namespace genslc::gen::descriptor
