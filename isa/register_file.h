// The registers of one hardware thread, and how it learns that they are ready.
#pragma once

#include <bit>
#include <cstdint>

namespace genslc::isa {

struct RegisterFile {
  // No target has more, so tables with an entry for each register can have this size.
  static constexpr unsigned most_registers = 256;
  // The sizes that a register has on any target.
  static constexpr unsigned least_bytes = 32, most_bytes = 64;

  unsigned bytes = 32;  // The size of one general register: a power of two.
  unsigned count = 128;
  // If not zero, the threads of an execution unit share one pool, in blocks of so many registers.
  unsigned pool_block = 0;
  unsigned message_registers = 0;  // See Feature::message_registers.
  unsigned flag_words = 4;         // Of 16 bits: f0.0, f0.1, f1.0 and f1.1.
  unsigned address_words = 16;     // In a0.

  // The narrowest thread has one register for each 32-bit value.
  constexpr unsigned narrowest_simd() const { return bytes / 4; }
  constexpr unsigned total_bytes() const { return count * bytes; }
  // The register that holds a byte of the file, and that byte's offset in it.
  constexpr unsigned register_at(unsigned offset) const {
    return offset >> std::countr_zero(bytes);
  }
  constexpr unsigned byte_within(unsigned offset) const { return offset & (bytes - 1); }
  constexpr unsigned registers_for(unsigned byte_count) const {
    return register_at(byte_count + bytes - 1);
  }
  // The size of a 32-bit value with so many lanes, in registers.
  constexpr unsigned registers_per_value(unsigned simd) const { return registers_for(simd * 4); }
  // The message that ends a thread must have its payload in the last sixteen registers.
  constexpr unsigned first_for_end_of_thread() const { return count - 16; }
};

// A bit for each token of the software scoreboard.
using TokenMask = uint32_t;

// See Feature::software_scoreboard.
struct ScoreboardLimits {
  unsigned tokens = 0;          // For instructions that finish out of order.
  unsigned max_distance = 0;    // The most in-order instructions that a wait can count back.
  unsigned pipeline_depth = 0;  // An in-order instruction further back than this has finished.
};

}  // namespace genslc::isa
