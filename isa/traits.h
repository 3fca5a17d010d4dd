// The named facts about a target. Code asks for one of these, never for a generation.
#pragma once

#include <concepts>
#include <cstdint>

namespace genslc::isa {

// Something that a target can do.
enum class Feature : uint8_t {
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
  bit_field_instructions,  // `bfrev`, `bfe`, `bfi`, `fbh`, `fbl`, `cbit`, `addc` and `subb`.
  logic_negate,            // Negating a logic instruction's source inverts its bits.
  narrow_sources,  // Any source that fits in one register may feed a destination of two registers.
  early_float64,   // Doubles, with no immediates and restricted regions. Only the checker knows
                   // them.
  dim_instruction,
  mixed_sources,      // One source may be a float and the other an integer.
  plane_instruction,  // `pln`.
  lrp_instruction,
  csel_instruction,
  pow_instruction,
  multiply_32x32,      // `mul` takes two dwords.
  multiply_modifiers,  // A dword by word `mul` takes negate and abs.
  byte_second_source,
  // A destination may have more lanes in one of its two registers than in the other.
  uneven_destinations,
  float64,
  int64,
  float16,
  float16_mad,       // `mad` takes halves at any stride.
  rounding_control,  // cr0 says how results round.
  denormal_control,  // cr0 says whether each size keeps its denormals.
  dp4a_instruction,
  timestamp,  // tm0 can be a source.

  // Stages.
  vec4_vertex_stages,  // Vertex stages run two vertices in each thread, in Align16.
  geometry_stage,
  geometry_allocates_vertices,  // The kernel allocates a URB entry for each output vertex.
  tessellation_stages,
  eight_patch_dispatch,  // A control thread runs one invocation of each of eight patches.
  compute_stage,
  cross_thread_constants,  // Otherwise the driver repeats the push constants for each thread.
  // A kernel computes the attribute planes, pixels get no barycentrics, and vertices hold
  // normalised device coordinates.
  setup_kernel,
  several_pixel_kernels,  // A fragment shader may have a kernel for each SIMD width.
  simd32_pixels,
  simd32_branches,  // Otherwise a SIMD32 thread can neither branch nor discard.
  multisampling,
  // The payload has sample ids. Otherwise a thread's quads are consecutive samples, starting at an
  // even one.
  sample_ids,
  pixel_interpolator,
  input_coverage,  // The payload can hold the samples that a pixel covers.
  dual_source_blending,
  vertex_subgroups,  // Stages ahead of the rasteriser have one invocation in each lane.
  pushed_buffers,    // Push constants may come from several buffers.
  stream_output,     // A unit of the fixed pipeline does transform feedback.
  post_depth_coverage,
  coarse_pixels,  // A fragment invocation may cover several pixels.

  // Execution.
  mask_stack,               // Loops start with `do`. Loops nest at most 7 deep, and ifs at most 15.
  simd32_execution_mask,    // Otherwise a SIMD32 instruction reuses the low 16 bits of the mask.
  readable_channel_enable,  // ce0 can be a source.

  eight_wide_alu,
  software_scoreboard,  // Each instruction says what it must wait for.
  fused_units,          // Two threads share a program counter, so each runs the other's branches.

  // Messages.
  message_registers,    // Payloads are in their own write-only file.
  variable_descriptor,  // A send can take its descriptor from a0.0.
  ordered_send,         // `sendc`.
  simd4x2_messages,     // Sampler and untyped messages for the two vertices of a vec4 thread.
  scratch_block_message,
  surface_messages,      // Untyped, typed and atomic accesses, and fences.
  global_memory,         // Messages with 64-bit addresses.
  bindless_surfaces,     // A message can name a surface by a handle, without the binding table.
  float_atomics,         // The minimum and maximum of singles, in buffers and shared memory.
  wide_atomics,          // Atomics on 64-bit integers, by address.
  pixel_interlock,       // A fence can be sent with `sendc`.
  target_read,           // A fragment thread can read its render targets.
  incoherent_stateless,  // Scratch memory can be reached without snooping the CPU's caches.
  query_lod,
  cube_arrays,
  gather,
  gather_variants,  // A gather can choose its channel, compare, or take offsets for each pixel.
  compressed_multisampling,  // `ld_mcs` and `ld2dms`. Otherwise `ld` takes a sample.
  shadow_gradients,
  unnormalised_coordinates,
  many_samplers,     // More than 16 samplers, which are reached through the header's state pointer.
  texture_swizzle,   // The surface state has a swizzle.
  split_send,        // A payload may be in two pieces.
  sample_lod_zero,   // The sampler's `_lz` messages.
  minimum_lod,       // Some sampler messages take a least level of detail.
  sparse_residency,  // A sampler response can say which lanes read only resident texels.
  wide_multisample_fetch,  // `ld2dms_w`.
  short_sampler_response,
  short_simd8_response,  // A SIMD8 sampler response omits the channels that its header disables.
  // Typed reads of 8-bit and 16-bit unsigned channels, besides one 32-bit channel.
  typed_read_small,
  typed_read_plain,  // Typed reads of all integer and float formats whose channels are whole bytes.
  typed_read_normalised,
  shared_memory_fence,  // Shared memory has a fence of its own.
  independent_blend,    // Each render target has its own blend state.
  source0_alpha,        // A render target write can carry the first target's alpha.
  simd16_dual_source,
  simd32_per_sample,
  stencil_output,
  conservative_depth,

  feature_count
};

// How a target encodes an instruction or a message that other targets have in another form.
enum class Encoding : uint8_t {
  accumulator_control,    // AccWrEn. Otherwise every opcode from `add` to `pln` writes acc0.
  accumulator_by_offset,  // The implicit accumulator of floats in lanes 8-15 is acc1.
  // A dword `mul` reads only 16 bits of src1. Otherwise it reads only 16 bits of src0.
  multiply_word_second,
  // The `mul` before a `mach` has a word as its narrow factor. Otherwise it names a dword there,
  // and the hardware reads only its low word.
  multiply_high_by_word,
  // Three-source instructions have regions, integer `mad`, and a destination that is 8-byte
  // aligned.
  align1_three_source,
  implied_move,               // A send can copy a register to the start of its payload.
  extended_function_control,  // The upper bits of a send's extended descriptor have a meaning.
  block_urb_messages,         // The URB takes BlockUrbMessage. Otherwise it takes UrbMessage.
  urb_allocation,   // Those only write, have no masks, and say when a URB entry is complete.
  write_commit,     // A data port write has a bit that asks for a response.
  port_per_cache,   // Each cache is a unit. Otherwise one unit reads and another writes.
  data_cache_port,  // The data cache is a unit too, and messages have Ivy Bridge's numbers.
  oword_offsets,    // Block and scattered offsets count elements, not bytes.
  // Untyped and typed messages go to data cache 1, instead of the data and render caches.
  second_data_port,
  target_without_header,
  early_target_write,      // The pixel mask is in dword 0, and SIMD16 colours come in two halves.
  discard_without_header,  // A render target write obeys its predicate.
  sampler_widths,          // Each sampler message has both widths and an optional header.
  sampler_coordinates_last,
  five_bit_sampler_op,  // Otherwise the message type has four bits.
  fetch_lod_after_v,
  sampler_header_flags,  // The low bits of a header's state pointer have a meaning.
  typed_without_header,
  target_in_descriptor,  // A render target write names its blend state without a header.
  // The instruction has room for that blend state index. Otherwise the extended descriptor goes in
  // a0.
  wide_extended_descriptor,
  // A scratch block's size is encoded as a power of two. Otherwise it is the count minus one.
  scratch_size_as_power,

  encoding_count
};

// A fault of the hardware. The label, such as W9, is its rule in docs/hardware-checks.md.
enum class Erratum : uint8_t {
  even_register_pairs,      // R18: two-register operands start on even registers.
  even_plane_source,        // R18: the second source of `pln` starts on an even register.
  wide_align16,             // R19: Align16 is at most SIMD8.
  wide_compare,             // R19: a `cmp` that writes a register is at most SIMD8.
  wide_bit_insert,          // R19: `bfi1` and `bfi2` are at most SIMD8.
  upper_accumulator,        // R13: integers in lanes 8-15 have no accumulator.
  compare_needs_switch,     // W9: a `cmp` to null needs Switch.
  shared_memory_index,      // W10: a kernel with shared memory copies its index to sr0.1.
  empty_vertex_push,        // W11: a vertex kernel needs a push constant.
  odd_interleaved_write,    // S7: an interleaved URB write needs an even number of registers.
  wide_depth_output,        // S8: a write with depth is SIMD8.
  typed_fence,              // S11: typed writes need a fence to the render cache.
  unlit_centroid,           // Helper pixels have no centroid barycentrics.
  unordered_writes,         // A read may overtake a write whose commit is not waited for.
  single_layer_size,        // S17: a size query may report no layers for an array of one layer.
  gather_green,             // S18: a gather of green from two 32-bit channels must ask for blue.
  gather_integers,          // S18: gathers from integer formats do not work.
  else_skips_endif,         // F5: `else` must join at an instruction before its `endif`.
  unread_flag,              // W1: a flag written and not read before the end can hang.
  empty_pixel_payload,      // W2: a pixel shader needs an attribute or a push constant.
  pow_before_wide_write,    // W3: no two-register write straight after `pow` or `fdiv`.
  evaluation_end,           // W6: an evaluation thread's last write has a fixed form.
  accumulator_at_end,       // W7: an accumulator that was used is cleared before the end.
  indirect_to_accumulator,  // R15: no write to the accumulator from an indirect source.
  idle_first_instruction,   // W8: the first instruction needs an enabled lane.
  compute_short_sample,     // S6: no one-register sampler response in compute kernels.
  uncommitted_fence,        // S11: a fence must set its commit bit.
  disputed_multiply,        // Intel's assembler rejects the 32 by 32 `mul` that Mesa uses.
  overlap_at_r127,          // S3: a response that overlaps its payload must not reach r127.
  response_over_payload,    // W16: a response that overlaps its payload needs NoPreempt.
  size_at_mixed_levels,     // S17: each group of four lanes must query the size of the same level.
  mixed_high_addresses,     // S19: all the addresses of a message must have the same upper half.
  quad_levels,              // W13: an inner level of 1 may divide a quad wrongly.
  stale_notification,       // W14: n0.0 is cleared before each barrier message.
  fetch_past_end,           // W15: an instruction must follow the last message.
  preempted_payload,        // W16: a message from r2 needs NoPreempt.
  lone_simd32,              // L2: SIMD32 pixel dispatch needs SIMD16 enabled too.
  sampler_prefetch,         // L3: the Sampler Count field must be 0.

  erratum_count
};

constexpr Feature count_of(Feature) { return Feature::feature_count; }
constexpr Encoding count_of(Encoding) { return Encoding::encoding_count; }
constexpr Erratum count_of(Erratum) { return Erratum::erratum_count; }

template <class T>
concept Trait = std::same_as<T, Feature> || std::same_as<T, Encoding> || std::same_as<T, Erratum>;

}  // namespace genslc::isa
