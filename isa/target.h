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
  mad_instruction,
  simd16_three_source,
  math_instruction,  // Otherwise math is a message.
  simd16_math,
  math_regions,  // `math` takes modifiers, scalars and Align16.
  math_immediate,
  select_with_condition,  // Otherwise min and max are `cmpn` and a predicated `sel`.
  whole_compare_result,   // Otherwise `cmp` defines only bit 0.
  one_step_rounding,      // Otherwise `rndz` and `rnde` round down, and flag where 1 must be added.
  accumulator_control,    // AccWrEn. Otherwise every opcode from `add` to `pln` writes acc0.
  bit_field_instructions,  // `bfrev`, `bfe`, `bfi`, `fbh`, `fbl`, `cbit`, `addc` and `subb`.
  logic_negate,            // Negating a logic instruction's source inverts its bits.
  multiply_word_second,    // A dword `mul` reads 16 bits of src1. Otherwise it does so of src0.
  multiply_high_by_word,   // The `mul` ahead of a `mach` names the word. Otherwise it names the
                           // dword.
  second_flag_register,    // f1. All have f0.0 and f0.1.
  sixteen_addresses,       // Otherwise a0 has eight words.
  narrow_sources,          // Any source of one register may feed a destination of two.
  early_float64,  // Doubles, with no immediates and restricted regions. Only the checker knows
                  // them.
  dim_instruction,
  mixed_sources,      // One source may be a float and the other an integer.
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

  // Stages.
  vec4_vertex_stages,  // Two vertices a thread, in Align16.
  geometry_stage,
  geometry_allocates_vertices,  // Each output vertex has an entry, which the kernel asks for.
  tessellation_stages,
  eight_patch_dispatch,  // A control thread runs one invocation of each of eight patches.
  compute_stage,
  cross_thread_constants,  // Otherwise the driver repeats the push constants for each thread.
  setup_kernel,  // A kernel computes the planes, pixels get no barycentrics, and vertices hold NDC.
  several_pixel_kernels,  // One for each width.
  simd32_pixels,
  simd32_branches,  // Otherwise a SIMD32 thread can neither branch nor discard.
  multisampling,
  sample_ids,  // In the payload. Otherwise the quads are consecutive samples from an even one.
  pixel_interpolator,
  pushed_buffers,  // Push constants may come from several buffers.

  // Execution.
  mask_stack,  // Loops start with `do`, and nest at most 7 deep; `if`s, 15.

  eight_wide_alu,
  software_scoreboard,  // Each instruction says what it must wait for.
  fused_units,          // Two threads share a program counter, so each runs the other's branches.

  // Messages.
  message_registers,    // Payloads are in their own write-only file.
  implied_move,         // A send can copy a register to the start of its payload.
  oword_offsets,        // Block and scattered offsets count elements, not bytes.
  variable_descriptor,  // In a0.0.
  scratch_block_message,
  surface_messages,  // Untyped, typed and atomic accesses, and fences.
  second_data_port,  // Those go to data cache 1, and not to the data and render caches.
  global_memory,     // Messages with 64-bit addresses.
  target_without_header,
  discard_without_header,  // A render target write obeys its predicate.
  sampler_widths,          // Each sampler message has both widths and an optional header.
  sampler_coordinates_last,
  gather,
  gather_variants,           // With a channel, a comparison or offsets for each pixel.
  compressed_multisampling,  // `ld_mcs` and `ld2dms`. Otherwise `ld` takes a sample.
  shadow_gradients,
  unnormalised_coordinates,
  many_samplers,    // More than 16, through the header's state pointer.
  texture_swizzle,  // In the surface state.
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
  conservative_depth,

  erratum_even_register_pairs,     // R18: two-register operands start on even registers.
  erratum_even_plane_source,       // R18: so does the second source of `pln`.
  erratum_wide_align16,            // R19: Align16 is at most SIMD8.
  erratum_wide_compare,            // R19: so is a `cmp` that writes a register.
  erratum_wide_bit_insert,         // R19: and so are `bfi1` and `bfi2`.
  erratum_upper_accumulator,       // R13: integers in channels 8-15 have no accumulator.
  erratum_compare_needs_switch,    // W9: a `cmp` to null needs Switch.
  erratum_shared_memory_index,     // W10: a kernel with shared memory copies its index to sr0.1.
  erratum_empty_vertex_push,       // W11: a vertex kernel needs a push constant.
  erratum_wide_depth_output,       // S8: a write with depth is SIMD8.
  erratum_typed_fence,             // S11: typed writes need a fence to the render cache.
  erratum_unlit_centroid,          // Helper pixels have no centroid barycentrics.
  erratum_unordered_writes,        // A read may overtake a write whose answer is not awaited.
  erratum_single_layer_size,       // S17: the size of an array of one layer may say none.
  erratum_gather_green,            // S18: green of two 32-bit channels is gathered as blue.
  erratum_gather_integers,         // S18: gathers from integer formats do not work.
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
  erratum_overlap_at_r127,         // S3: a response over its payload stops short of r127.
  erratum_response_over_payload,   // W16: a response over its payload needs NoPreempt.
  erratum_size_at_mixed_levels,    // S17: each four channels must ask for the size of one level.
  erratum_mixed_high_addresses,    // S19: the addresses of a message must have one upper half.
  erratum_quad_levels,             // W13: an inner level of 1 may divide a quad wrongly.
  erratum_stale_notification,      // W14: n0.0 is cleared before each barrier message.
  erratum_fetch_past_end,          // W15: an instruction must follow the last message.
  erratum_preempted_payload,       // W16: a message from r2 needs NoPreempt.
  erratum_lone_simd32,             // L2: SIMD32 pixel dispatch needs SIMD16 enabled too.
  erratum_sampler_prefetch,        // L3: the Sampler Count field must be 0.
};

class Capabilities {
 public:
  constexpr Capabilities(std::initializer_list<Capability> list = {}) {
    for (const Capability capability : list) bits_[word(capability)] |= bit(capability);
  }
  constexpr bool contains(Capability capability) const {
    return bits_[word(capability)] & bit(capability);
  }
  constexpr Capabilities with(Capabilities more) const {
    for (unsigned i = 0; i < words; ++i) more.bits_[i] |= bits_[i];
    return more;
  }
  constexpr Capabilities without(Capabilities lost) const {
    for (unsigned i = 0; i < words; ++i) lost.bits_[i] = bits_[i] & ~lost.bits_[i];
    return lost;
  }

 private:
  static constexpr unsigned words = 3;
  static constexpr unsigned word(Capability c) { return static_cast<unsigned>(c) / 64; }
  static constexpr uint64_t bit(Capability c) {
    return uint64_t{1} << static_cast<unsigned>(c) % 64;
  }
  uint64_t bits_[words] = {};
};

// Which tables lay out a target's instructions.
enum class Encoding : uint8_t { gen4_5, gen5, gen6, gen7, gen8, gen11, gen12 };

// Which back end compiles for a target.
enum class Family : uint8_t { gen, i915 };

struct Limits {
  unsigned threads_per_group;
  unsigned shared_bytes;
  unsigned push_registers;
  unsigned scratch_bytes;  // Per thread.
  unsigned binding_table_entries;
  unsigned fragment_attributes;
  unsigned vertex_attributes;  // Those that fit in a payload.
  unsigned message_registers = 0;
  unsigned least_compute_scratch = 1 << 10;
  unsigned most_compute_scratch = 2 << 20;
};

// Where the first registers of a thread hold what its messages and inputs need.
struct HeaderFields {
  uint32_t barrier_id_mask;        // In r0.2 of a compute thread.
  uint32_t patch_barrier_id_mask;  // In r0.2 of a tessellation control thread.
  uint8_t patch_barrier_id_shift;  // From there to its place in a barrier message.
  uint8_t patch_threads_shift;     // Of the number of threads in that message.
  uint8_t instance_shift;          // Of a control thread's number in r0.2.
  uint8_t facing_dword;            // Of a pixel thread, counted from r0.0.
  uint8_t facing_bit = 15;         // Set if the primitive faces back.
};

struct Target {
  std::string_view name;
  std::string_view description;
  std::string_view iga_platform;  // The argument of iga64's -p; empty if it has none.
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
