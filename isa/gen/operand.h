// Operands of Gen instructions: a region of a register, or an immediate.
#pragma once

#include <bit>
#include <cstdint>

#include "isa/register_file.h"

namespace genslc::gen {

// The system routine that saves a preempted thread sends its own messages from this register.
inline constexpr unsigned preemption_register = 2;

// `uv`, `v` and `vf` are immediates only: eight 4-bit integers, or four 8-bit floats.
enum class Type : uint8_t { ud, d, uw, w, ub, b, df, f, uq, q, hf, uv, v, vf };

inline constexpr uint8_t type_sizes[] = {4, 4, 2, 2, 1, 1, 8, 4, 8, 8, 2, 2, 2, 4};

// The size of one lane's value.
constexpr unsigned size_of(Type type) { return type_sizes[static_cast<unsigned>(type)]; }
constexpr bool is_float(Type type) {
  return type == Type::f || type == Type::df || type == Type::hf || type == Type::vf;
}
constexpr bool is_signed_integer(Type type) {
  return type == Type::d || type == Type::w || type == Type::b || type == Type::q ||
         type == Type::v;
}
constexpr bool is_packed_vector(Type type) {
  return type == Type::uv || type == Type::v || type == Type::vf;
}

// `mrf` is the message registers, which only sends read.
enum class File : uint8_t { arf, grf, immediate, mrf };

// The high four bits of an architecture register's number.
enum class Arf : uint8_t {
  null = 0x00,
  address = 0x10,
  accumulator = 0x20,
  flag = 0x30,
  channel_enable = 0x40,
  state = 0x70,
  control = 0x80,
  notification = 0x90,
  ip = 0xA0,
  thread_dependency = 0xB0,
  timestamp = 0xC0,
};

// The bits of cr0.0.
namespace control_bits {
inline constexpr uint32_t rounding = 3 << 4;  // Both are set for rounding towards zero.
inline constexpr uint32_t double_denormals = 1 << 6, single_denormals = 1 << 7,
                          half_denormals = 1 << 10;  // Set to keep them.
}  // namespace control_bits

// <vertical;width,horizontal>, in elements. A destination uses only `horizontal`.
struct Region {
  // A value of `vertical`: each row of an indirect source has its own address in a0 (VxH).
  static constexpr uint8_t address_per_row = 0xFF;

  uint8_t vertical = 0;
  uint8_t width = 1;
  uint8_t horizontal = 0;

  constexpr bool is_scalar() const { return vertical == 0 && (width == 1 || horizontal == 0); }
  constexpr unsigned element_of(unsigned channel) const {
    return channel / width * vertical + channel % width * horizontal;
  }
  constexpr bool operator==(const Region&) const = default;
};

inline constexpr Region scalar_region{0, 1, 0};
// The two regions of Align16: four elements for each vertex, or the same four for both.
inline constexpr Region per_vertex_region{4, 4, 1};
inline constexpr Region uniform_vec4_region{0, 4, 1};
// Every `stride`th element. Rows of one are legal at any execution size and sub-register.
constexpr Region strided_region(unsigned stride) { return {static_cast<uint8_t>(stride), 1, 0}; }

struct Operand {
  static constexpr unsigned arf_stride = isa::RegisterFile::most_bytes;

  File file = File::arf;
  bool negate : 1 = false;  // Bitwise NOT on logic instructions.
  bool absolute : 1 = false;
  bool indirect : 1 = false;
  Type type = Type::ud;
  Region region;
  // In the GRF or the MRF, the byte offset from the start of the file. For an architecture
  // register, its number times arf_stride, plus the byte in it. For an indirect operand, the word
  // of a0 that holds the address.
  uint16_t offset = 0;
  uint64_t value = 0;  // An immediate's bits, or an indirect operand's offset.

  constexpr bool is_grf() const { return file == File::grf; }
  constexpr bool is_mrf() const { return file == File::mrf; }
  constexpr bool is_immediate() const { return file == File::immediate; }
  constexpr bool is(Arf arf) const { return file == File::arf && arf_kind() == arf; }
  constexpr bool is_null() const { return is(Arf::null); }
  constexpr bool has_modifier() const { return negate || absolute; }
  constexpr unsigned byte_offset() const { return offset; }
  // The register number and the sub-register offset in bytes, as an instruction encodes them.
  constexpr unsigned reg(unsigned register_bytes) const {
    return offset >> std::countr_zero(pitch(register_bytes));
  }
  constexpr unsigned subreg(unsigned register_bytes) const {
    return offset & (pitch(register_bytes) - 1);
  }
  // The distance in `offset` from one register of this file to the next.
  constexpr unsigned pitch(unsigned register_bytes) const {
    return file == File::arf ? arf_stride : register_bytes;
  }
  // For an architecture register: its kind, its index among those of that kind, and the byte in it.
  constexpr Arf arf_kind() const { return Arf(offset / arf_stride & 0xF0); }
  constexpr unsigned arf_index() const { return offset / arf_stride & 0x0F; }
  constexpr unsigned arf_byte() const { return offset % arf_stride; }
  constexpr unsigned address_word() const { return offset; }  // Of an indirect operand.
  constexpr int address_offset() const { return static_cast<int>(value); }

  constexpr Operand as(Type new_type) const {
    Operand result = *this;
    result.type = new_type;
    return result;
  }
  constexpr Operand with(Region new_region) const {
    Operand result = *this;
    result.region = new_region;
    return result;
  }
  // Broadcasts the first element to every lane.
  constexpr Operand scalar() const { return with(scalar_region); }
  // Every `stride`th element, as a source or as a destination.
  constexpr Operand strided(unsigned stride) const;
  constexpr Operand plus_bytes(unsigned bytes) const {
    Operand result = *this;
    result.offset += bytes;
    return result;
  }
  constexpr Operand element(unsigned index) const {
    return plus_bytes(index * size_of(type)).scalar();
  }
  constexpr Operand abs() const {
    Operand result = *this;
    result.absolute = true;
    result.negate = false;
    return result;
  }
  constexpr Operand operator-() const {
    Operand result = *this;
    result.negate = !negate;
    return result;
  }
  constexpr bool operator==(const Operand&) const = default;
};

// Rows that fit in a register of any target, up to eight elements: <8;8,1> for dwords, <16;8,2> for
// their low words. The encoder narrows rows that are wider than the instruction.
constexpr Region linear_region(Type type, unsigned stride = 1) {
  const unsigned fit = isa::RegisterFile::least_bytes / (size_of(type) * stride);
  const unsigned width = fit < 8 ? fit : 8;
  if (width <= 1 || stride > 4) return strided_region(stride);
  return {static_cast<uint8_t>(width * stride), static_cast<uint8_t>(width),
          static_cast<uint8_t>(stride)};
}

constexpr Operand Operand::strided(unsigned stride) const {
  return stride == 0 ? scalar() : with(linear_region(type, stride));
}

// Consecutive elements from a byte of the file.
constexpr Operand grf_at(unsigned byte_offset, Type type) {
  return {.file = File::grf,
          .type = type,
          .region = linear_region(type),
          .offset = static_cast<uint16_t>(byte_offset)};
}
constexpr Operand mrf_at(unsigned byte_offset, Type type) {
  Operand result = grf_at(byte_offset, type);
  result.file = File::mrf;
  return result;
}

constexpr Operand arf(Arf which, Type type, unsigned index = 0, unsigned byte = 0) {
  const unsigned number = static_cast<unsigned>(which) + index;
  return {.type = type, .offset = static_cast<uint16_t>(number * Operand::arf_stride + byte)};
}
constexpr Operand null(Type type = Type::ud) { return arf(Arf::null, type); }
constexpr Operand accumulator(Type type) { return arf(Arf::accumulator, type).strided(1); }
constexpr Operand address(unsigned word = 0, Type type = Type::uw) {
  return arf(Arf::address, type, 0, word * 2);
}
// Flag words count f0.0, f0.1, f1.0, f1.1, as in Instruction::flag.
constexpr Operand flag(unsigned word, Type type = Type::uw) {
  return arf(Arf::flag, type, word / 2, word % 2 * 2);
}

// The region that starts `offset` bytes after the address in word `word` of a0.
constexpr Operand indirect(unsigned word, int offset, Type type, Region region) {
  return {.file = File::grf,
          .indirect = true,
          .type = type,
          .region = region,
          .offset = static_cast<uint16_t>(word),
          .value = static_cast<uint64_t>(offset)};
}
inline constexpr Region per_channel_region{Region::address_per_row, 1, 0};

// The encoder repeats a 16-bit value in both halves of its field.
constexpr Operand immediate(Type type, uint64_t bits) {
  return {.file = File::immediate, .type = type, .value = bits};
}
constexpr Operand imm_ud(uint32_t value) { return immediate(Type::ud, value); }
constexpr Operand imm_d(int32_t value) { return immediate(Type::d, static_cast<uint32_t>(value)); }
constexpr Operand imm_uw(uint16_t value) { return immediate(Type::uw, value); }
constexpr Operand imm_w(int16_t value) { return immediate(Type::w, static_cast<uint16_t>(value)); }
constexpr Operand imm_f(float value) { return immediate(Type::f, std::bit_cast<uint32_t>(value)); }

}  // namespace genslc::gen
