// The tables that say where an instruction format keeps each field. The encoder, the decoder and
// the compactor are templates over one Layout, so that bit positions are compile-time constants.
//
// The positions and codes in the tables were checked against Mesa's brw_inst.h, brw_eu.c and
// brw_reg_type.c, and the compaction tables against brw_eu_compact.c. For Broadwell and earlier,
// the files are those of the same names in Mesa's elk/ folder.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "isa/gen/encoding/jumps.h"
#include "isa/gen/instruction.h"

namespace genslc::gen {

inline constexpr unsigned native_bytes = 16;
inline constexpr unsigned compact_bytes = 8;

// No field crosses from one 64-bit word into the next.
struct Field {
  uint8_t high = 0;
  uint8_t low = 1;  // By default, a field of no bits.

  constexpr unsigned width() const { return high + 1 - low; }
  constexpr bool exists() const { return width() != 0; }
  constexpr uint64_t mask() const { return width() == 64 ? ~0ull : (1ull << width()) - 1; }
};

// A value whose bits are spread over several fields, least significant first.
using Pieces = std::array<Field, 8>;

// The bits of one instruction. A compacted one uses the first word only.
struct Bits {
  uint64_t words[2] = {};

  [[gnu::always_inline]] constexpr uint64_t get(Field field) const {
    return words[field.low / 64] >> field.low % 64 & field.mask();
  }
  [[gnu::always_inline]] constexpr void add(Field field, uint64_t value) {
    words[field.low / 64] |= (value & field.mask()) << field.low % 64;
  }
  constexpr void clear(Field field) { words[field.low / 64] &= ~(field.mask() << field.low % 64); }
  [[gnu::always_inline]] constexpr uint64_t get(const Pieces& pieces) const {
    uint64_t value = 0;
    unsigned shift = 0;
#pragma GCC unroll 8
    for (const Field piece : pieces) {
      value |= get(piece) << shift;
      shift += piece.width();
    }
    return value;
  }
  [[gnu::always_inline]] constexpr void add(const Pieces& pieces, uint64_t value) {
#pragma GCC unroll 8
    for (const Field piece : pieces) {
      add(piece, value);
      value >>= piece.width();
    }
  }
};

inline constexpr uint8_t no_code = 0xFF;

// Maps an enumeration to the hardware's codes and back. An absent value or code maps to no_code.
template <class Enum>
class Codes {
 public:
  struct Entry {
    Enum value;
    uint8_t code;
  };
  constexpr Codes(std::initializer_list<Entry> entries) {
    codes_.fill(no_code);
    values_.fill(no_code);
    *this = with(entries);
  }
  // If two values share a code, the decoder gives the later one.
  constexpr Codes with(std::initializer_list<Entry> entries) const {
    Codes result = *this;
    for (const Entry& entry : entries) {
      result.codes_[static_cast<size_t>(entry.value)] = entry.code;
      result.values_[entry.code] = static_cast<uint8_t>(entry.value);
    }
    return result;
  }
  constexpr Codes without(std::initializer_list<Enum> values) const {
    Codes result = *this;
    for (const Enum value : values)
      result.values_[code_of(value)] = result.codes_[static_cast<size_t>(value)] = no_code;
    return result;
  }
  constexpr Codes without_code(unsigned code) const {
    Codes result = *this;
    result.values_[code] = no_code;
    return result;
  }
  constexpr uint8_t code_of(Enum value) const { return codes_[static_cast<size_t>(value)]; }
  constexpr bool knows(unsigned code) const { return values_[code] != no_code; }
  constexpr Enum value_of(unsigned code) const { return Enum(values_[code]); }

 private:
  std::array<uint8_t, 128> codes_, values_;
};

// The values that a group of native bits may have in a compacted instruction. They are looked up by
// a perfect hash, which is found at compile time.
class CompactionTable {
 public:
  constexpr CompactionTable(Field index_field, Pieces native_fields,
                            std::initializer_list<uint64_t> values)
      : index(index_field), native(native_fields) {
    for (const uint64_t value : values) values_[size_++] = value;
    while (!hash_without_collisions()) multiplier_ += 0x2545F4914F6CDD1E;
  }
  constexpr CompactionTable() = default;
  constexpr uint64_t operator[](unsigned i) const { return values_[i]; }
  constexpr uint8_t find(uint64_t value) const {
    const uint8_t candidate = slots_[slot_of(value)];
    return values_[candidate] == value ? candidate : no_code;
  }

  Field index;
  Pieces native = {};

 private:
  constexpr uint8_t slot_of(uint64_t value) const { return value * multiplier_ >> 56; }
  constexpr bool hash_without_collisions() {
    slots_ = {};
    // If a value is in the table twice, its first index is used.
    for (uint8_t i = size_; i-- > 0;) slots_[slot_of(values_[i])] = i;
    for (uint8_t i = 0; i < size_; ++i)
      if (values_[slots_[slot_of(values_[i])]] != values_[i]) return false;
    return true;
  }

  std::array<uint64_t, 32> values_ = {};
  std::array<uint8_t, 256> slots_ = {};
  uint8_t size_ = 0;
  uint64_t multiplier_ = 0x9E3779B97F4A7C15;
};

// Bits that compaction moves without translating.
struct Moved {
  Field compact, native;
};

// A field that a format lacks has no bits, so it accepts only zero.
struct Layout {
  unsigned register_bytes;  // What a register number counts, in the GRF and the MRF.

  struct Control {
    Field opcode, align16, no_dependency_clear, no_dependency_check, channel_group, atomic,
        switch_thread, predicate, invert_predicate, exec_size, condition_or_function,
        accumulator_or_branch_control, compacted, saturate, flag, no_mask, dependencies;
  } control;

  struct OperandFields {
    Field file;
    Field is_immediate;  // Where this exists, only a direct register has a `file`.
    Field type, indirect, negate, absolute, reg, subreg, vertical, width, horizontal, address_word;
    Pieces address_offset;
    Field align16_half;
    Pieces align16_channels;  // A source's swizzle, or the destination's write mask.
  } dst, src[2];
  Field immediate32, immediate64, jip, uip;
  int jmpi_origin;  // The distance of `jmpi` counts from this many bytes after its start.

  // A format has only one of the two forms of three-source instruction.
  struct Align16ThreeSource {
    Field dst_type, dst_reg, dst_dword, write_mask, src_type;
    struct Source {
      Field is_half, negate, absolute, reg;
      Pieces word;
      Field replicate, swizzle;
    } src[3];
  } align16_three_source;

  struct Align1ThreeSource {
    Field is_float, dst_is_grf, dst_is_accumulator, dst_type, dst_reg, dst_qword, dst_stride;
    struct Source {
      Field is_grf, is_accumulator, is_immediate, immediate, type, negate, absolute, reg, subreg,
          horizontal;
      Pieces vertical;
    } src[3];
    uint8_t vertical_strides[4];
  } align1_three_source;

  struct Send {
    bool is_always_split;
    Field unit;
    Pieces descriptor;
    Field end_of_thread;
    Pieces extended_high;  // Bits 31:16 of the extended descriptor.
    struct Split {
      Field dst_is_grf, dst_type, src0_is_grf, src1_is_grf, src1_reg, second_length;
      Field extended_low;  // Bits 15:12.
      Pieces extended_high;
      Field descriptor_in_register, extended_in_register, extended_address;
    } split;
  } send;

  // The fields that only Haswell and earlier have.
  struct Older {
    Jumps jumps = Jumps::both_targets;
    unsigned jump_bytes = 1;
    Field joining_jip;  // The JIP of `if`, `else`, `endif` and `while`, if it is not in `jip`.
    Field pops;
    Field quarter, nibble;
    bool marks_compression = false;  // `quarter` is 2 for a destination of two registers.
    bool aligns_full_size = false;  // Native instructions and jump targets are aligned to 16 bytes.
    Field three_source_flag, three_source_to_mrf;
    Field base_mrf;                 // If this exists, src0 is the source of the implied move.
    Field length, response_length;  // These exist where the lengths are not part of the descriptor.
  } older;

  Codes<Opcode> opcodes;
  Codes<File> files;
  Codes<Type> register_types, immediate_types;
  Codes<Type> three_source_types;  // In Align1, `is_float` gives bit 3 of the code.

  struct Compact {
    Moved moved[6];
    Moved src1_reg;
    Pieces unrepresented;  // Native bits that must be zero.
    Pieces immediate;      // Takes the place of the src1 fields.
    bool refuses_math;
    bool refuses_immediates;
    bool immediate_follows_type;  // Otherwise it is always sign-extended.
    CompactionTable control, types, subregs, src0, src1;
  } compact;

  struct CompactThreeSource {
    Moved moved[12];
    Pieces unrepresented;
    CompactionTable control, sources, subregs;
  } compact_three_source;

  constexpr bool is_older() const { return older.quarter.exists(); }
  constexpr bool has_align1_three_source() const { return align1_three_source.is_float.exists(); }
};

[[gnu::always_inline]] constexpr bool holds_immediate(const Bits& bits, const Layout& layout,
                                                      const Layout::OperandFields& src) {
  return src.is_immediate.exists() ? bits.get(src.is_immediate) != 0
                                   : bits.get(src.file) == layout.files.code_of(File::immediate);
}

// The encoding of Dependencies: either one of these codes plus a token, or a distance alone.
namespace dependency_code {
inline constexpr unsigned awaits_result = 0x20, awaits_sources = 0x30, takes = 0x40;
inline constexpr unsigned with_distance = 0x80, distance_shift = 4;
inline constexpr unsigned distance_mask = 0x7, token_mask = 0xF;
}  // namespace dependency_code

namespace older_code {
inline constexpr unsigned iff = 35, padding = 125;   // Opcodes. The second is a kind of `nop`.
inline constexpr unsigned compressed = 2;            // In `quarter`.
inline constexpr unsigned halves_four_apart = 0x80;  // In a message register's number.
inline constexpr unsigned predicate_x = 2;
}  // namespace older_code

// Where `sync` exists, `wait` is encoded as this function of it.
inline constexpr unsigned sync_barrier_function = 14;

}  // namespace genslc::gen
