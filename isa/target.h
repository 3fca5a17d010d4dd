// The GPUs that genslc knows. Code asks a target what it can do, never which generation it is.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace genslc::isa {

// Something that a target can do, or an erratum that its kernels must avoid.
enum class Capability : uint8_t {
  split_send,         // `sends` takes its payload in two pieces.
  plane_instruction,  // `pln`.
  lrp_instruction,
  csel_instruction,
  multiply_32x32,  // `mul` takes two dwords.
  float64,
  int64,
  float16,
  sample_lod_zero,  // The sampler's `_lz` messages.
  short_sampler_response,
  stencil_output,

  erratum_else_skips_endif,       // F5: `else` must join at an instruction before its `endif`.
  erratum_unread_flag,            // W1: a flag written and not read before the end can hang.
  erratum_empty_pixel_payload,    // W2: a pixel shader needs an attribute or a push constant.
  erratum_pow_before_wide_write,  // W3: no two-register write straight after `pow` or `fdiv`.
  erratum_compute_short_sample,   // S6: no one-register sampler response in compute kernels.
  erratum_cos_exceeds_one,        // `cos` can reach 1.000027.
};

class Capabilities {
 public:
  constexpr Capabilities(std::initializer_list<Capability> list = {}) {
    for (const Capability capability : list) bits_ |= bit(capability);
  }
  constexpr bool contains(Capability capability) const { return bits_ & bit(capability); }
  constexpr Capabilities with(Capability capability) const {
    Capabilities result = *this;
    result.bits_ |= bit(capability);
    return result;
  }

 private:
  static constexpr uint64_t bit(Capability c) { return uint64_t{1} << static_cast<unsigned>(c); }
  uint64_t bits_ = 0;
};

// Which tables lay out a target's instructions.
enum class Encoding : uint8_t { gen9 };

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

struct Target {
  std::string_view name;
  std::string_view description;
  std::string_view iga_platform;  // The argument of iga64's -p.
  Encoding encoding;
  Capabilities capabilities;
  Limits limits;
  Family family = Family::gen;  // Only Gen has the four fields above.

  constexpr bool has(Capability capability) const { return capabilities.contains(capability); }
};

std::span<const Target> targets();
const Target& default_target();
const Target* find_target(std::string_view name);  // Null if there is none.
// Also by a code name ("skylake", "cfl"), a generation ("gen9") or a PCI device id ("0x1912").
const Target* find_target_for_device(std::string_view device);

}  // namespace genslc::isa
