#include "sim/batch/registers.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/trap.h"

namespace genslc::sim::batch {
namespace {

constexpr uint32_t masked_registers[] = {mmio::wide_table_pointers.offset,
                                         mmio::absolute_constants.offset,
                                         mmio::older_absolute_constants.offset};

}  // namespace

Registers::Registers() {
  for (const uint32_t offset : masked_registers) values_[offset] = 0;
  write_pair(mmio::compute_invocations, 0);
  for (uint32_t counter = mmio::patches; counter <= mmio::timestamp; counter += 8)
    write_pair(counter, 0);
  for (unsigned i = 0; i < 4; ++i) {
    write_pair(mmio::primitives_captured + i * 8, 0);
    write_pair(mmio::primitives_streamed + i * 8, 0);
    write(mmio::capture_offsets + i * 4, 0);
  }
}

uint32_t Registers::read(uint32_t offset) const {
  const auto found = values_.find(offset);
  if (found == values_.end())
    throw Trap(fmt::format("the register {:#x} was never written, or is not simulated", offset));
  return found->second;
}

void Registers::write(uint32_t offset, uint32_t value) {
  const uint32_t changed = std::ranges::count(masked_registers, offset) ? value >> 16 : ~0u;
  uint32_t& stored = values_[offset];
  stored = (stored & ~changed) | (value & changed);
}

}  // namespace genslc::sim::batch
