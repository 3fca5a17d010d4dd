// The GPUs that genslc knows. Code asks a target what it can do, never which generation it is.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace genslc::isa {

// Something that a target can do, or an erratum that its kernels must avoid.
enum class Capability : uint8_t {
  // Instructions.
  plane_instruction,  // `pln`.
  lrp_instruction,
  csel_instruction,
  pow_instruction,
  align1_three_source,  // With regions, integer `mad`, and a destination that is 8-byte aligned.
  multiply_32x32,       // `mul` takes two dwords.
  multiply_modifiers,   // A dword by word `mul` takes negate and abs.
  byte_second_source,
  uneven_destinations,  // A destination may have more channels in one of its two registers.
  float64,
  int64,
  float16,

  // Execution.
  eight_wide_alu,
  software_scoreboard,  // Each instruction says what it must wait for.
  fused_units,          // Two threads share a program counter, so each runs the other's branches.

  // Messages.
  split_send,       // A payload may be in two pieces.
  sample_lod_zero,  // The sampler's `_lz` messages.
  fetch_lod_after_v,
  wide_multisample_fetch,  // `ld2dms_w`.
  short_sampler_response,
  sampler_header_flags,  // The low bits of a header's state pointer have a meaning.
  typed_read_small,      // Of 8-bit and 16-bit unsigned channels, besides one 32-bit channel.
  typed_read_plain,      // Of all integer and float formats with whole bytes.
  typed_read_normalised,
  typed_without_header,
  shared_memory_fence,       // Shared memory has a fence of its own.
  target_in_descriptor,      // A render target write names its blend state without a header.
  wide_extended_descriptor,  // An instruction has room for that; otherwise it goes in a0.
  simd16_dual_source,
  simd32_per_sample,
  stencil_output,

  erratum_else_skips_endif,        // F5: `else` must join at an instruction before its `endif`.
  erratum_unread_flag,             // W1: a flag written and not read before the end can hang.
  erratum_empty_pixel_payload,     // W2: a pixel shader needs an attribute or a push constant.
  erratum_pow_before_wide_write,   // W3: no two-register write straight after `pow` or `fdiv`.
  erratum_evaluation_end,          // W6: an evaluation thread's last write has a fixed form.
  erratum_accumulator_at_end,      // W7: an accumulator that was used is cleared before the end.
  erratum_idle_first_instruction,  // W8: the first instruction needs an enabled channel.
  erratum_compute_short_sample,    // S6: no one-register sampler response in compute kernels.
  erratum_uncommitted_fence,       // S11: a fence must ask for its answer.
  erratum_disputed_multiply,       // Intel's assembler denies the 32 by 32 `mul` that Mesa uses.
  erratum_cos_exceeds_one,         // `cos` can reach 1.000027.
};

class Capabilities {
 public:
  constexpr Capabilities(std::initializer_list<Capability> list = {}) {
    for (const Capability capability : list) bits_ |= bit(capability);
  }
  constexpr bool contains(Capability capability) const { return bits_ & bit(capability); }
  constexpr Capabilities with(Capabilities more) const {
    more.bits_ |= bits_;
    return more;
  }
  constexpr Capabilities without(Capabilities lost) const {
    lost.bits_ = bits_ & ~lost.bits_;
    return lost;
  }

 private:
  static constexpr uint64_t bit(Capability c) { return uint64_t{1} << static_cast<unsigned>(c); }
  uint64_t bits_ = 0;
};

// Which tables lay out a target's instructions.
enum class Encoding : uint8_t { gen8, gen11, gen12 };

// Which back end compiles for a target.
enum class Family : uint8_t { gen, i915 };

struct Limits {
  unsigned threads_per_group;
  unsigned shared_bytes;
  unsigned push_registers;
  unsigned scratch_bytes;  // Per thread.
  unsigned binding_table_entries;
  unsigned fragment_attributes;
  unsigned vertex_attributes;  // Those that fit in a SIMD8 payload.
};

// Where the first registers of a thread hold what its messages and inputs need.
struct HeaderFields {
  uint32_t barrier_id_mask;        // In r0.2 of a compute thread.
  uint32_t patch_barrier_id_mask;  // In r0.2 of a tessellation control thread.
  uint8_t patch_barrier_id_shift;  // From there to its place in a barrier message.
  uint8_t patch_threads_shift;     // Of the number of threads in that message.
  uint8_t instance_shift;          // Of a control thread's number in r0.2.
  uint8_t facing_dword;            // Of a pixel thread, counted from r0.0.
};

struct Target {
  std::string_view name;
  std::string_view description;
  std::string_view iga_platform;  // The argument of iga64's -p.
  Encoding encoding;
  Capabilities capabilities;
  Limits limits;
  HeaderFields header;
  Family family = Family::gen;  // Only Gen has the five fields above.

  constexpr bool has(Capability capability) const { return capabilities.contains(capability); }
};

std::span<const Target> targets();  // Oldest first.
const Target& default_target();
const Target* find_target(std::string_view name);  // Null if there is none.
// Also by a code name ("skylake", "cfl"), a generation ("gen9") or a PCI device id ("0x1912").
const Target* find_target_for_device(std::string_view device);

}  // namespace genslc::isa
