// What a driver keeps in memory for a shader that has no StateTables: bindless states, and bytes
// that the shader is given the address of.

#pragma once

#include <deque>
#include <functional>
#include <map>

#include "sim/sampler.h"

namespace genslc::sim {

class Heap {
 public:
  struct Entry {
    Surface surface;
    SamplerState sampler;  // It is at 32 times the entry's index.
  };
  using Describe = std::function<Entry(uint32_t element)>;

  // Takes `count` consecutive indices, and returns the first. An entry is described when a message
  // first names it.
  uint32_t add(uint32_t count, Describe describe);
  bool holds(uint32_t index) const { return index >= first_index && index < end_; }
  const Entry& at(uint32_t index);  // Throws Trap.

  // Gives the bytes an address.
  uint64_t map(std::span<uint8_t> bytes);
  // Empty for any other address.
  std::span<uint8_t> memory_at(uint64_t address) const;
  // A copy that lives as long as the heap.
  std::span<uint8_t> keep(std::span<const std::byte> bytes);

 private:
  // Lower indices would put a sampler where a thread's own table is.
  static constexpr uint32_t first_index = 1 << 12;

  uint32_t end_ = first_index;
  std::map<uint32_t, Describe> runs_;
  std::map<uint32_t, Entry> entries_;
  std::vector<std::span<uint8_t>> mapped_;
  std::deque<std::vector<uint8_t>> kept_;
};

}  // namespace genslc::sim
