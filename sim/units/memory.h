// How the data port reads and writes memory: directly, or through the thread's view of weak memory.
#pragma once

#include "sim/eu/thread.h"

namespace genslc::sim {

inline constexpr const char* stored_data = "a value that is stored";

// Bytes that a message addresses. Beyond the end of a buffer, reads give zero and writes are lost.
class Memory {
 public:
  enum class Kind : uint8_t { buffer, constants, image, shared, scratch, global };

  Memory(const Thread& thread, std::span<uint8_t> bytes, Kind kind)
      : thread_(thread), bytes_(bytes), kind_(kind) {}
  Memory(const Thread& thread, PrivateMemory& memory, Kind kind, size_t base = 0)
      : thread_(thread),
        bytes_(std::span(memory.bytes).subspan(base)),
        undefined_(memory.undefined.data() + base),
        kind_(kind) {}

  // A surface may be rounded up past the bytes that the simulator was given. That padding is zero.
  static Memory of_buffer(const Thread& thread, std::span<uint8_t> bytes, size_t size, Kind kind) {
    Memory memory(thread, bytes.first(std::min(size, bytes.size())), kind);
    memory.padding_ = size - memory.bytes_.size();
    return memory;
  }

  bool is_scratch() const { return kind_ == Kind::scratch; }
  Memory atomically() const {
    Memory result = *this;
    result.is_atomic_ = true;
    return result;
  }

  Dword read(uint64_t address, unsigned size = 4) const;
  void write(uint64_t address, Dword data, unsigned size = 4) const;

 private:
  unsigned before_padding(uint64_t address, unsigned size) const;
  bool holds(uint64_t address, unsigned size) const;
  Place place_of(uint64_t address, unsigned size) const {
    return {&bytes_[address], undefined_ ? undefined_ + address : nullptr, size};
  }

  const Thread& thread_;
  std::span<uint8_t> bytes_;
  uint8_t* undefined_ = nullptr;
  size_t padding_ = 0;
  Kind kind_;
  bool is_atomic_ = false;
};

Texel load_texel(const Thread& thread, const Surface& surface, TexelPosition position);
void store_texel(const Thread& thread, const Surface& surface, TexelPosition position,
                 const Texel& texel, unsigned channel_mask);

}  // namespace genslc::sim
