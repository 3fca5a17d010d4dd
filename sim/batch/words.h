// Commands and state structures are arrays of dwords with fields at fixed places.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace genslc::sim::batch {

struct Field {
  unsigned dword, high, low;
};

constexpr Field bit(unsigned dword, unsigned position) { return {dword, position, position}; }

constexpr Field whole(unsigned dword) { return {dword, 31, 0}; }

// What lies beyond the end reads as zero, as does the state of a command that was never sent.
struct Words {
  std::vector<uint32_t> dwords;

  uint32_t operator[](unsigned index) const { return index < dwords.size() ? dwords[index] : 0; }
  uint32_t operator[](Field field) const {
    return (*this)[field.dword] << (31 - field.high) >> (31 - field.high + field.low);
  }
  void set(Field field, uint32_t value) {
    if (field.dword >= dwords.size()) dwords.resize(field.dword + 1);
    const uint32_t mask = ~0u >> (31 - field.high + field.low) << field.low;
    dwords[field.dword] = (dwords[field.dword] & ~mask) | (value << field.low & mask);
  }
  bool has(Field field) const { return (*this)[field] != 0; }
  uint8_t byte(Field field) const { return (*this)[field]; }
  // Returns the field without shifting it down, for an offset whose low bits are not stored.
  uint32_t in_place(Field field) const { return (*this)[field] << field.low; }
  float real(unsigned index) const { return std::bit_cast<float>((*this)[index]); }
  float fixed_point(Field field, unsigned fraction_bits) const {
    return static_cast<float>((*this)[field]) / (1 << fraction_bits);
  }
  // A 48-bit address in two dwords. Its `low_bits` lowest bits hold something else.
  uint64_t address(unsigned index, unsigned low_bits = 0) const {
    return (uint64_t{(*this)[index + 1] & 0xFFFF} << 32 | (*this)[index]) >> low_bits << low_bits;
  }
};

}  // namespace genslc::sim::batch
