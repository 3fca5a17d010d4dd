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

  constexpr unsigned first_register(const isa::RegisterFile& file) const {
    return file.register_at(begin);
  }
  constexpr unsigned end_register(const isa::RegisterFile& file) const {
    return file.registers_for(end);
  }
  constexpr unsigned registers(const isa::RegisterFile& file) const {
    return end_register(file) - first_register(file);
  }
  constexpr bool overlaps(const Footprint& other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
};

// `count` whole registers, from the one that holds `first`.
constexpr Footprint whole_registers(const isa::RegisterFile& file, const Operand& first,
                                    unsigned count) {
  const unsigned begin = first.byte_offset() - file.byte_within(first.byte_offset());
  return {begin, begin + count * file.bytes};
}

constexpr unsigned messages_in(const Instruction& send) {
  return send.message.unit == Unit::math && send.exec_size == 16 ? 2 : 1;
}

// These take decoded instructions and direct operands.

constexpr Footprint destination_footprint(const isa::RegisterFile& file, const Instruction& in) {
  if (is_send(in.opcode))
    return whole_registers(file, in.dst, in.message.response_length() * messages_in(in));
  const unsigned elements = (in.exec_size - 1) * in.dst.region.horizontal + 1;
  return {in.dst.byte_offset(), in.dst.byte_offset() + elements * size_of(in.dst.type)};
}

// The bytes that the lanes from `first` onwards read.
constexpr Footprint source_footprint(const isa::RegisterFile& file, const Instruction& in,
                                     unsigned index, unsigned first = 0) {
  const Operand& src = in.src[index];
  const unsigned start = src.byte_offset();
  if (is_send(in.opcode)) {
    const unsigned second = in.src[0].is_mrf() ? 1 : in.message.second_length;
    return whole_registers(file, src,
                           (index ? second : in.message.first_length()) * messages_in(in));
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
