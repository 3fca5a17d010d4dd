// The command streamer's registers, which commands name by their byte offsets.
#pragma once

#include <cstdint>
#include <map>

namespace genslc::sim::batch {

namespace mmio {
// From Ice Lake on, a command may name a register relative to its engine's first.
inline constexpr uint32_t render_engine = 0x2000;

inline constexpr uint32_t predicate_sources[2] = {0x2400, 0x2408};
inline constexpr uint32_t predicate = 0x2418, jump_predicate = 0x241C;
inline constexpr uint32_t general = 0x2600;  // Sixteen of 64 bits, for MI_MATH.

// The parameters of indirect draws and dispatches.
inline constexpr uint32_t first_vertex = 0x2430, vertex_count = 0x2434, instance_count = 0x2438;
inline constexpr uint32_t first_instance = 0x243C, base_vertex = 0x2440;
inline constexpr uint32_t extended_parameters = 0x2690, group_counts = 0x2500;

// Counters of 64 bits.
inline constexpr uint32_t compute_invocations = 0x2290, patches = 0x2300;
inline constexpr uint32_t evaluation_invocations = 0x2308, vertices = 0x2310, primitives = 0x2318;
inline constexpr uint32_t vertex_invocations = 0x2320, geometry_invocations = 0x2328;
inline constexpr uint32_t geometry_primitives = 0x2330, clipper_inputs = 0x2338;
inline constexpr uint32_t clipper_outputs = 0x2340, pixel_invocations = 0x2348;
inline constexpr uint32_t samples_passed = 0x2350, timestamp = 0x2358;
// One for each of the four streams.
inline constexpr uint32_t primitives_captured = 0x5200, primitives_streamed = 0x5240;

inline constexpr uint32_t capture_offsets = 0x5280;  // 32 bits for each of the four buffers.

// Tiger Lake's driver sets a bit in one of these, for the render or the compute engine, and waits
// until the hardware has cleared it.
inline constexpr uint32_t compression_table_invalidations[2] = {0x4208, 0x42C8};

// A bit of a register whose upper half says which bits of the lower half a write changes.
struct Switch {
  uint32_t offset, mask;
};
// Pointers to binding tables count in units of 8 bytes.
inline constexpr Switch wide_table_pointers{0x7008, 1 << 10};
// The first buffer of push constants has an address, not an offset into dynamic state.
inline constexpr Switch absolute_constants{0x20D8, 1 << 4},
    older_absolute_constants{0x20C0, 1 << 6};
}  // namespace mmio

// Counters and switches start at zero. Any other register must be written before it is read.
class Registers {
 public:
  Registers();

  // These throw Trap.
  uint32_t read(uint32_t offset) const;
  uint64_t read_pair(uint32_t offset) const {
    return uint64_t{read(offset + 4)} << 32 | read(offset);
  }
  bool is_on(mmio::Switch which) const { return read(which.offset) & which.mask; }

  void write(uint32_t offset, uint32_t value);
  void write_pair(uint32_t offset, uint64_t value) {
    write(offset, value);
    write(offset + 4, value >> 32);
  }
  void count(uint32_t counter, uint64_t amount) {
    write_pair(counter, read_pair(counter) + amount);
  }

 private:
  std::map<uint32_t, uint32_t> values_;
};

}  // namespace genslc::sim::batch
