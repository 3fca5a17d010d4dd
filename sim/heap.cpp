#include "sim/heap.h"

#include <fmt/format.h>

#include <cstring>

#include "sim/trap.h"

namespace genslc::sim {
namespace {

constexpr uint32_t most_entries = 1 << 20;
constexpr uint64_t first_upper_half = 0x6000;

}  // namespace

uint32_t Heap::add(uint32_t count, Describe describe) {
  if (count > most_entries - end_) throw Trap("the bindless heap is full");
  runs_[end_] = std::move(describe);
  return (end_ += count) - count;
}

const Heap::Entry& Heap::at(uint32_t index) {
  if (!holds(index)) throw Trap(fmt::format("L1: the bindless index {} is beyond the heap", index));
  const auto [entry, is_new] = entries_.try_emplace(index);
  if (is_new) {
    const auto& [first, describe] = *std::prev(runs_.upper_bound(index));
    entry->second = describe(index - first);
  }
  return entry->second;
}

uint64_t Heap::map(std::span<uint8_t> bytes) {
  mapped_.push_back(bytes);
  return (first_upper_half + mapped_.size() - 1) << 32;
}

std::span<uint8_t> Heap::memory_at(uint64_t address) const {
  const uint64_t number = (address >> 32) - first_upper_half;
  if (number >= mapped_.size()) return {};
  return mapped_[number].subspan(std::min<size_t>(uint32_t(address), mapped_[number].size()));
}

std::span<uint8_t> Heap::keep(std::span<const std::byte> bytes) {
  std::vector<uint8_t>& copy = kept_.emplace_back(bytes.size());
  std::memcpy(copy.data(), bytes.data(), bytes.size());
  return copy;
}

}  // namespace genslc::sim
