// The table of targets. Each generation is described by what it gains and loses against the one
// before. Features and thread counts were checked against Mesa's intel_device_info.c. Errata come
// from the workaround volumes of Intel's manuals (Broadwell volume 15, Skylake and Kaby Lake volume
// 16, Ice Lake and Tiger Lake volume 14), from Mesa and from IGC. docs/workarounds.md lists them.

#include "isa/target.h"

#include <algorithm>
#include <charconv>

namespace genslc::isa {
namespace {

using enum Feature;
using enum Encoding;
using enum Erratum;

constexpr Traits successor(const Traits& base, const Traits& gained, const Traits& lost) {
  return {base.features.with(gained.features).without(lost.features),
          base.encodings.with(gained.encodings).without(lost.encodings),
          base.errata.with(gained.errata).without(lost.errata)};
}

constexpr Traits gen4_5 = {
    .features = {plane_instruction, mixed_sources, pow_instruction, multiply_modifiers,
                 byte_second_source, vec4_vertex_stages, setup_kernel, mask_stack,
                 message_registers, simd4x2_messages},
    .encodings = {implied_move, accumulator_by_offset, block_urb_messages, urb_allocation,
                  write_commit, early_target_write},
    .errata = {even_register_pairs, even_plane_source, wide_align16, unordered_writes,
               single_layer_size, empty_vertex_push}};

constexpr Traits gen5 =
    successor(gen4_5, /*gained=*/
              {.features = {several_pixel_kernels, variable_descriptor, query_lod},
               .encodings = {sampler_widths}},
              /*lost=*/{.errata = {wide_align16}});

constexpr Traits gen6 = successor(
    gen5, /*gained=*/
    {.features = {mad_instruction, lrp_instruction, math_instruction, select_with_condition,
                  whole_compare_result, one_step_rounding, geometry_stage,
                  geometry_allocates_vertices, multisampling, gather, simd16_dual_source,
                  unnormalised_coordinates, simd32_pixels, cube_arrays, dual_source_blending,
                  ordered_send, independent_blend, source0_alpha},
     .encodings = {accumulator_control, oword_offsets, target_without_header, port_per_cache},
     .errata = {wide_align16, wide_depth_output, unlit_centroid, gather_integers,
                odd_interleaved_write}},
    /*lost=*/
    {.features = {mixed_sources, setup_kernel, mask_stack},
     .encodings = {implied_move, early_target_write},
     .errata = {unordered_writes, even_register_pairs, empty_vertex_push}});

constexpr Traits gen7 =
    successor(gen6, /*gained=*/
              {.features = {simd16_math, math_regions, bit_field_instructions, early_float64,
                            tessellation_stages, compute_stage, simd32_branches, simd32_per_sample,
                            pixel_interpolator, scratch_block_message, surface_messages,
                            gather_variants, compressed_multisampling, conservative_depth,
                            input_coverage, timestamp, stream_output, rounding_control},
               .encodings = {multiply_word_second, sampler_coordinates_last, data_cache_port,
                             five_bit_sampler_op},
               .errata = {quad_levels, wide_align16, wide_compare, upper_accumulator,
                          compare_needs_switch, typed_fence, gather_green}},
              /*lost=*/
              {.features = {geometry_allocates_vertices, message_registers},
               .encodings = {urb_allocation, write_commit},
               .errata = {single_layer_size, even_plane_source, wide_depth_output, unlit_centroid,
                          gather_integers}});

constexpr Traits gen7_5 = successor(
    gen7, /*gained=*/
    {.features = {simd16_three_source, dim_instruction, cross_thread_constants, pushed_buffers,
                  shadow_gradients, many_samplers, texture_swizzle, typed_read_small},
     .encodings = {second_data_port, discard_without_header},
     .errata = {wide_bit_insert, shared_memory_index}},
    /*lost=*/{.errata = {wide_align16, wide_compare, upper_accumulator, typed_fence}});

constexpr Traits gen8 =
    successor(gen7_5, /*gained=*/
              {.features = {sample_ids, math_immediate, logic_negate, narrow_sources,
                            multiply_32x32, float64, int64, float16, global_memory,
                            vertex_subgroups, incoherent_stateless, simd32_execution_mask,
                            readable_channel_enable, short_simd8_response, denormal_control},
               .encodings = {multiply_high_by_word, scratch_size_as_power},
               .errata = {else_skips_endif, unread_flag, pow_before_wide_write, overlap_at_r127}},
              /*lost=*/
              {.features = {early_float64, dim_instruction, vec4_vertex_stages, simd16_dual_source,
                            simd4x2_messages},
               .encodings = {accumulator_by_offset, block_urb_messages},
               .errata = {wide_bit_insert, compare_needs_switch, shared_memory_index, gather_green,
                          odd_interleaved_write}});

constexpr Traits gen9 = successor(
    gen8, /*gained=*/
    {.features = {csel_instruction, uneven_destinations, split_send, sample_lod_zero,
                  wide_multisample_fetch, short_sampler_response, typed_read_plain,
                  simd16_dual_source, stencil_output, bindless_surfaces, float_atomics,
                  wide_atomics, pixel_interlock, target_read, minimum_lod, sparse_residency,
                  post_depth_coverage},
     .encodings = {fetch_lod_after_v, typed_without_header, extended_function_control},
     .errata = {empty_pixel_payload, compute_short_sample, uncommitted_fence, stale_notification}},
    /*lost=*/{.errata = {quad_levels}});

constexpr Traits gen11 = successor(
    gen9, /*gained=*/
    {.features = {typed_read_normalised, shared_memory_fence, float16_mad, coarse_pixels},
     .encodings = {align1_three_source, sampler_header_flags, target_in_descriptor},
     .errata = {evaluation_end, response_over_payload, preempted_payload, sampler_prefetch}},
    /*lost=*/
    {.features = {plane_instruction, lrp_instruction, multiply_32x32, byte_second_source, float64,
                  int64, simd16_dual_source},
     .errata = {else_skips_endif, unread_flag, empty_pixel_payload, pow_before_wide_write,
                compute_short_sample, overlap_at_r127, stale_notification}});

constexpr Traits gen12 = successor(
    gen11, /*gained=*/
    {.features = {eight_wide_alu, software_scoreboard, fused_units, eight_patch_dispatch,
                  dp4a_instruction},
     .encodings = {wide_extended_descriptor},
     .errata = {accumulator_at_end, idle_first_instruction, single_layer_size, size_at_mixed_levels,
                mixed_high_addresses, fetch_past_end, lone_simd32, indirect_to_accumulator}},
    /*lost=*/
    {.features = {pow_instruction, multiply_modifiers, simd32_per_sample},
     .errata = {evaluation_end, response_over_payload, preempted_payload, sampler_prefetch}});

constexpr Traits broadwell =
    successor(gen8, /*gained=*/{.errata = {disputed_multiply}}, /*lost=*/{});

constexpr RegisterFile gen4_registers = {
    .pool_block = 16, .message_registers = 16, .flag_words = 2, .address_words = 8};
constexpr RegisterFile gen6_registers = {
    .message_registers = 24, .flag_words = 2, .address_words = 8};
constexpr RegisterFile gen7_registers = {.address_words = 8};
constexpr RegisterFile gen8_registers = {};

constexpr ScoreboardLimits in_hardware = {};
constexpr ScoreboardLimits gen12_scoreboard = {
    .tokens = 16, .max_distance = 7, .pipeline_depth = 10};

constexpr Limits limits_with(unsigned threads_per_group) {
  return {.threads_per_group = threads_per_group,
          .shared_bytes = 64 << 10,
          .push_registers = 64,
          .scratch_bytes = 2 << 20,
          .binding_table_entries = 240,
          .fragment_attributes = 32,
          .vertex_attributes = 30};
}

constexpr Limits without_compute(unsigned push_registers, unsigned fragment_attributes) {
  Limits limits = limits_with(0);
  limits.shared_bytes = 0;
  limits.push_registers = push_registers;
  limits.fragment_attributes = fragment_attributes;
  limits.vertex_attributes = 18;
  return limits;
}

constexpr Limits with_compute_scratch(unsigned threads_per_group, unsigned least, unsigned most) {
  Limits limits = limits_with(threads_per_group);
  limits.vertex_attributes = 34;
  limits.least_compute_scratch = least;
  limits.most_compute_scratch = most;
  return limits;
}

constexpr HeaderFields gen4_header = {.facing_dword = 14, .facing_bit = 31};
constexpr HeaderFields gen7_header = {0x0F000000, 0x0000F000, 12, 9, 16, 0};
constexpr HeaderFields gen8_header = {0x0F000000, 0x0001E000, 11, 9, 17, 0};
constexpr HeaderFields gen9_header = {0x8F000000, 0x0001E000, 11, 9, 17, 0};
constexpr HeaderFields gen11_header = {0x7F000000, 0x7F000000, 0, 8, 16, 0};
constexpr HeaderFields gen12_header = {0x7F000000, 0x7F000000, 0, 8, 16, 9};

using Format = InstructionFormat;

// clang-format off
constexpr Target all_targets[] = {
    {{},        "i915", "GMA 900 to 3150", "", {}, {}, {}, {}, {}, Family::i915},
    {gen4_5,    "g45", "GM45",         "",     Format::gen4_5, gen4_registers, in_hardware,      without_compute(16, 32), gen4_header},
    {gen5,      "ilk", "Iron Lake",    "",     Format::gen5,   gen4_registers, in_hardware,      without_compute(16, 32), gen4_header},
    {gen6,      "snb", "Sandy Bridge", "",     Format::gen6,   gen6_registers, in_hardware,      without_compute(32, 32), {}},
    {gen7,      "ivb", "Ivy Bridge",   "",     Format::gen7,   gen7_registers, in_hardware,      with_compute_scratch(36, 1 << 10, 12 << 10), gen7_header},
    {gen7_5,    "hsw", "Haswell",      "7p5",  Format::gen7,   gen7_registers, in_hardware,      with_compute_scratch(64, 2 << 10, 2 << 20), gen8_header},
    {broadwell, "bdw", "Broadwell",    "8",    Format::gen8,   gen8_registers, in_hardware,      limits_with(42), gen8_header},
    {gen9,      "skl", "Skylake",      "9",    Format::gen8,   gen8_registers, in_hardware,      limits_with(56), gen9_header},
    {gen9,      "kbl", "Kaby Lake",    "9",    Format::gen8,   gen8_registers, in_hardware,      limits_with(56), gen9_header},
    {gen11,     "icl", "Ice Lake",     "11",   Format::gen11,  gen8_registers, in_hardware,      limits_with(56), gen11_header},
    {gen12,     "tgl", "Tiger Lake",   "12p1", Format::gen12,  gen8_registers, gen12_scoreboard, limits_with(64), gen12_header},
};
// clang-format on

struct Alias {
  std::string_view name, target;
};
constexpr Alias aliases[] = {
    {"gen3", "i915"},       {"i945", "i915"},      {"pineview", "i915"}, {"gen9", "skl"},
    {"skylake", "skl"},     {"kabylake", "kbl"},   {"aml", "kbl"},       {"amberlake", "kbl"},
    {"cfl", "kbl"},         {"coffeelake", "kbl"}, {"whl", "kbl"},       {"whiskeylake", "kbl"},
    {"cml", "kbl"},         {"cometlake", "kbl"},  {"gen8", "bdw"},      {"broadwell", "bdw"},
    {"gen11", "icl"},       {"icelake", "icl"},    {"gen12", "tgl"},     {"tigerlake", "tgl"},
    {"rkl", "tgl"},         {"rocketlake", "tgl"}, {"adl", "tgl"},       {"alderlake", "tgl"},
    {"rpl", "tgl"},         {"raptorlake", "tgl"}, {"gen4.5", "g45"},    {"gm45", "g45"},
    {"g4x", "g45"},         {"gen5", "ilk"},       {"ironlake", "ilk"},  {"gen6", "snb"},
    {"sandybridge", "snb"}, {"gen7", "ivb"},       {"ivybridge", "ivb"}, {"gen7.5", "hsw"},
    {"haswell", "hsw"}};

struct DeviceIds {
  uint16_t first, last;
  std::string_view target;
};
constexpr DeviceIds devices[] = {
    {0x2582, 0x2582, "i915"}, {0x258A, 0x258A, "i915"}, {0x2592, 0x2592, "i915"},
    {0x2772, 0x2772, "i915"}, {0x27A2, 0x27A2, "i915"}, {0x27AE, 0x27AE, "i915"},
    {0x29B2, 0x29B2, "i915"}, {0x29C2, 0x29C2, "i915"}, {0x29D2, 0x29D2, "i915"},
    {0xA001, 0xA001, "i915"}, {0xA011, 0xA011, "i915"}, {0x1902, 0x193D, "skl"},
    {0x5902, 0x593B, "kbl"},  {0x87C0, 0x87CA, "kbl"},  {0x3E90, 0x3EA9, "kbl"},
    {0x9B21, 0x9BF6, "kbl"},  {0x1602, 0x162E, "bdw"},  {0x8A50, 0x8A71, "icl"},
    {0x9A40, 0x9AF8, "tgl"},  {0x4C8A, 0x4C9A, "tgl"},  {0x4680, 0x46D4, "tgl"},
    {0x4626, 0x462A, "tgl"},  {0xA720, 0xA7AD, "tgl"},  {0x2A42, 0x2A42, "g45"},
    {0x2E02, 0x2E92, "g45"},  {0x0042, 0x0046, "ilk"},  {0x0102, 0x0126, "snb"},
    {0x0152, 0x0152, "ivb"},  {0x0156, 0x0156, "ivb"},  {0x015A, 0x016A, "ivb"},
    {0x0402, 0x042E, "hsw"},  {0x0A02, 0x0A2E, "hsw"},  {0x0C02, 0x0C2E, "hsw"},
    {0x0D02, 0x0D2E, "hsw"}};

}  // namespace

std::span<const Target> targets() { return all_targets; }

const Target& default_target() { return *find_target("skl"); }

const Target* find_target(std::string_view name) {
  const Target* found = std::ranges::find(all_targets, name, &Target::name);
  return found == std::end(all_targets) ? nullptr : found;
}

const Target* find_target_for_device(std::string_view device) {
  const Alias* alias = std::ranges::find(aliases, device, &Alias::name);
  if (alias != std::end(aliases)) return find_target(alias->target);
  if (!device.starts_with("0x")) return find_target(device);
  uint16_t id = 0;
  if (std::from_chars(device.begin() + 2, device.end(), id, 16).ptr != device.end()) return nullptr;
  for (const auto& [first, last, target] : devices) {
    if (first <= id && id <= last) return find_target(target);
  }
  return nullptr;
}

}  // namespace genslc::isa
