#pragma once

#include <fmt/core.h>

#include <cstring>
#include <span>

#include "sim/batch/words.h"
#include "sim/trap.h"

namespace genslc::sim::batch {

// The GPU's view of the driver's buffers.
struct Memory {
  struct Mapping {
    uint64_t address;
    std::span<uint8_t> bytes;
  };
  std::vector<Mapping> mappings;

  // From `address` to the end of its buffer; empty if there is none.
  std::span<uint8_t> from(uint64_t address) const {
    constexpr uint64_t significant = (uint64_t{1} << 48) - 1;
    for (const Mapping& mapping : mappings) {
      const uint64_t offset = (address - mapping.address) & significant;
      if (offset < mapping.bytes.size()) return mapping.bytes.subspan(offset);
    }
    return {};
  }

  std::span<uint8_t> at(uint64_t address, size_t size) const {
    const std::span<uint8_t> bytes = from(address);
    if (bytes.size() < size)
      throw Trap(fmt::format("{} bytes at address {:#x} are not mapped", size, address));
    return bytes.first(size);
  }

  Words read(uint64_t address, size_t dwords) const {
    const std::span<uint8_t> bytes = at(address, dwords * 4);
    Words words{std::vector<uint32_t>(dwords)};
    if (dwords) std::memcpy(words.dwords.data(), bytes.data(), bytes.size());
    return words;
  }

  void write(uint64_t address, std::span<const uint32_t> dwords) const {
    std::memcpy(at(address, dwords.size_bytes()).data(), dwords.data(), dwords.size_bytes());
  }
};

}  // namespace genslc::sim::batch
