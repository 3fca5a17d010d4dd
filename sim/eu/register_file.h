// A thread's registers. Every bit has a shadow bit that says whether it is undefined.
#pragma once

#include <cstring>
#include <type_traits>

#include "isa/gen/operand.h"

namespace genslc::sim {

// The architecture registers follow the general ones, so that every operand is a byte offset.
// There is room for the largest register file of any target.
namespace offset {
inline constexpr unsigned general_end =
    isa::RegisterFile::most_registers * isa::RegisterFile::most_bytes;
inline constexpr unsigned address = general_end;
inline constexpr unsigned accumulator = address + 32;
inline constexpr unsigned flags = accumulator + 2 * isa::RegisterFile::most_bytes;
inline constexpr unsigned channel_enable = flags + 8;
inline constexpr unsigned state = channel_enable + 8;
inline constexpr unsigned control = state + 16;
inline constexpr unsigned notification = control + 16;
inline constexpr unsigned timestamp = notification + 16;
inline constexpr unsigned message = timestamp + 32;
inline constexpr unsigned end = message + 24 * isa::RegisterFile::most_bytes;

}  // namespace offset

namespace cr0 {
inline constexpr uint32_t alternate_floats = 1 << 0;
inline constexpr unsigned rounding_shift = 4;
inline constexpr uint32_t keep_double_denormals = 1 << 6;
inline constexpr uint32_t keep_single_denormals = 1 << 7;
}  // namespace cr0

template <class T>
T load(const uint8_t* memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

template <class T>
void store(uint8_t* memory, T value) {
  std::memcpy(memory, &value, sizeof value);
}

struct Dword {
  uint32_t value = 0;
  uint32_t undefined = 0;  // A mask of bits.
};

struct RegisterFile {
  // Every bit starts undefined. The room beyond the target's last general register is never used.
  explicit RegisterFile(const isa::RegisterFile& target_file) : shape(target_file) {
    clear(0, shape.total_bytes());
    clear(offset::general_end, offset::end - offset::general_end);
  }

  const isa::RegisterFile shape;
  alignas(32) uint8_t bytes[offset::end];
  alignas(32) uint8_t undefined[offset::end];
  // Integer results keep more than 32 bits inside the accumulator, for `mach`.
  int64_t wide_accumulator[32] = {};

  void clear(unsigned at, size_t size) {
    std::memset(bytes + at, 0, size);
    std::memset(undefined + at, 0xFF, size);
  }

  Dword dword(unsigned at) const {
    return {load<uint32_t>(bytes + at), load<uint32_t>(undefined + at)};
  }

  void set(unsigned at, Dword dword) {
    store(bytes + at, dword.value);
    store(undefined + at, dword.undefined);
  }
  void set(unsigned at, uint32_t value) { set(at, Dword{value}); }
  void set_float(unsigned at, float value) { set(at, std::bit_cast<uint32_t>(value)); }

  void write(unsigned at, const void* data, size_t size) {
    std::memcpy(bytes + at, data, size);
    std::memset(undefined + at, 0, size);
  }
};

}  // namespace genslc::sim
