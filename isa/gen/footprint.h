// Which bytes of a register file an instruction's operands touch.
#pragma once

#include <algorithm>
#include <bit>

#include "isa/gen/instruction.h"

namespace genslc::gen {

// A range of bytes, from the first that is accessed to just after the last, including any gaps.
struct Footprint {
  unsigned begin = 0;
  unsigned end = 0;

  constexpr unsigned first_register() const { return begin / register_bytes; }
  constexpr unsigned end_register() const { return (end + register_bytes - 1) / register_bytes; }
  constexpr unsigned registers() const { return end_register() - first_register(); }
  constexpr bool overlaps(const Footprint& other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
};

constexpr Footprint whole_registers(unsigned first, unsigned count) {
  return {first * register_bytes, (first + count) * register_bytes};
}

constexpr unsigned messages_in(const Instruction& send) {
  return send.message.unit == Unit::math && send.exec_size == 16 ? 2 : 1;
}

// These take decoded instructions and direct operands.

constexpr Footprint destination_footprint(const Instruction& in) {
  if (is_send(in.opcode))
    return whole_registers(in.dst.reg, in.message.response_length() * messages_in(in));
  const unsigned elements = (in.exec_size - 1) * in.dst.region.horizontal + 1;
  return {in.dst.byte_offset(), in.dst.byte_offset() + elements * size_of(in.dst.type)};
}

// The bytes that the lanes from `first` onwards read.
constexpr Footprint source_footprint(const Instruction& in, unsigned index, unsigned first = 0) {
  const Operand& src = in.src[index];
  const unsigned start = src.byte_offset();
  if (is_send(in.opcode)) {
    const unsigned second = in.src[0].is_mrf() ? 1 : in.message.second_length;
    return whole_registers(src.reg, (index ? second : in.message.first_length()) * messages_in(in));
  }
  if (in.opcode == Opcode::pln && index == 1) return {start + first * 8, start + in.exec_size * 8};
  if ((in.opcode == Opcode::pln || in.opcode == Opcode::line) && index == 0)
    return {start, start + 16};

  const Region region = src.region;
  const auto element = [&](unsigned channel) {
    return (channel >> std::countr_zero(region.width)) * region.vertical +
           (channel & (region.width - 1)) * region.horizontal;
  };
  const unsigned size = size_of(src.type);
  return {start + element(first) * size, start + (element(in.exec_size - 1) + 1) * size};
}

}  // namespace genslc::gen
