#include "isa/target.h"

#include <algorithm>
#include <charconv>

namespace genslc::isa {
namespace {

using enum Capability;

// Each generation is its predecessor, with what it gained and what it lost.
constexpr Capabilities gen4_5 = {plane_instruction,
                                 mixed_sources,
                                 pow_instruction,
                                 multiply_modifiers,
                                 byte_second_source,
                                 vec4_vertex_stages,
                                 setup_kernel,
                                 mask_stack,
                                 message_registers,
                                 implied_move,
                                 erratum_even_register_pairs,
                                 erratum_even_plane_source,
                                 erratum_wide_align16,
                                 erratum_unordered_writes,
                                 erratum_single_layer_size,
                                 erratum_empty_vertex_push};

constexpr Capabilities gen5 =
    gen4_5.with({sampler_widths, several_pixel_kernels, variable_descriptor})
        .without({erratum_wide_align16});

constexpr Capabilities gen6 =
    gen5.with({mad_instruction,
               lrp_instruction,
               math_instruction,
               select_with_condition,
               whole_compare_result,
               one_step_rounding,
               accumulator_control,
               geometry_stage,
               geometry_allocates_vertices,
               multisampling,
               oword_offsets,
               target_without_header,
               gather,
               simd16_dual_source,
               unnormalised_coordinates,
               erratum_wide_align16,
               erratum_wide_depth_output,
               erratum_unlit_centroid,
               erratum_gather_integers,
               simd32_pixels})
        .without({erratum_unordered_writes, mixed_sources, setup_kernel, mask_stack, implied_move,
                  erratum_even_register_pairs, erratum_empty_vertex_push});

constexpr Capabilities gen7 =
    gen6.with({simd16_math,
               math_regions,
               bit_field_instructions,
               multiply_word_second,
               second_flag_register,
               early_float64,
               tessellation_stages,
               compute_stage,
               simd32_branches,
               erratum_quad_levels,
               simd32_per_sample,
               pixel_interpolator,
               scratch_block_message,
               surface_messages,
               sampler_coordinates_last,
               gather_variants,
               compressed_multisampling,
               conservative_depth,
               erratum_wide_align16,
               erratum_wide_compare,
               erratum_upper_accumulator,
               erratum_compare_needs_switch,
               erratum_typed_fence,
               erratum_gather_green})
        .without({erratum_single_layer_size, geometry_allocates_vertices, message_registers,
                  erratum_even_plane_source, erratum_wide_depth_output, erratum_unlit_centroid,
                  erratum_gather_integers});

constexpr Capabilities gen7_5 =
    gen7.with({simd16_three_source, dim_instruction, cross_thread_constants, pushed_buffers,
               second_data_port, discard_without_header, shadow_gradients, many_samplers,
               texture_swizzle, typed_read_small, erratum_wide_bit_insert,
               erratum_shared_memory_index})
        .without({erratum_wide_align16, erratum_wide_compare, erratum_upper_accumulator,
                  erratum_typed_fence});

constexpr Capabilities gen8 =
    gen7_5
        .with({multiply_high_by_word, sample_ids, math_immediate, logic_negate, sixteen_addresses,
               narrow_sources, multiply_32x32, float64, int64, float16, global_memory,
               erratum_else_skips_endif, erratum_unread_flag, erratum_pow_before_wide_write,
               erratum_overlap_at_r127})
        .without({early_float64, dim_instruction, vec4_vertex_stages, simd16_dual_source,
                  erratum_wide_bit_insert, erratum_compare_needs_switch,
                  erratum_shared_memory_index, erratum_gather_green});

constexpr Capabilities gen9 =
    gen8.with({csel_instruction, uneven_destinations, split_send, sample_lod_zero,
               fetch_lod_after_v, wide_multisample_fetch, short_sampler_response, typed_read_plain,
               typed_without_header, simd16_dual_source, stencil_output,
               erratum_empty_pixel_payload, erratum_compute_short_sample, erratum_uncommitted_fence,
               erratum_stale_notification})
        .without({erratum_quad_levels});

constexpr Capabilities gen11 =
    gen9.with({align1_three_source, sampler_header_flags, typed_read_normalised,
               shared_memory_fence, target_in_descriptor, erratum_evaluation_end,
               erratum_response_over_payload, erratum_preempted_payload, erratum_sampler_prefetch})
        .without({plane_instruction, lrp_instruction, multiply_32x32, byte_second_source, float64,
                  int64, simd16_dual_source, erratum_else_skips_endif, erratum_unread_flag,
                  erratum_empty_pixel_payload, erratum_pow_before_wide_write,
                  erratum_compute_short_sample, erratum_overlap_at_r127,
                  erratum_stale_notification});

constexpr Capabilities gen12 =
    gen11
        .with({eight_wide_alu, software_scoreboard, fused_units, wide_extended_descriptor,
               eight_patch_dispatch, erratum_accumulator_at_end, erratum_idle_first_instruction,
               erratum_single_layer_size, erratum_size_at_mixed_levels,
               erratum_mixed_high_addresses, erratum_fetch_past_end, erratum_lone_simd32})
        .without({pow_instruction, multiply_modifiers, simd32_per_sample, erratum_evaluation_end,
                  erratum_response_over_payload, erratum_preempted_payload,
                  erratum_sampler_prefetch});

constexpr Limits limits_with(unsigned threads_per_group) {
  return {.threads_per_group = threads_per_group,
          .shared_bytes = 64 << 10,
          .push_registers = 64,
          .scratch_bytes = 2 << 20,
          .binding_table_entries = 240,
          .fragment_attributes = 32,
          .vertex_attributes = 30};
}

constexpr Limits without_compute(unsigned push_registers, unsigned fragment_attributes,
                                 unsigned message_registers) {
  Limits limits = limits_with(0);
  limits.shared_bytes = 0;
  limits.push_registers = push_registers;
  limits.fragment_attributes = fragment_attributes;
  limits.vertex_attributes = 18;
  limits.message_registers = message_registers;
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

constexpr Target all_targets[] = {
    {.name = "i915", .description = "GMA 900 to 3150", .family = Family::i915},
    {"g45", "GM45", "", Encoding::gen4_5, gen4_5, without_compute(16, 32, 16), gen4_header},
    {"ilk", "Iron Lake", "", Encoding::gen5, gen5, without_compute(16, 32, 16), gen4_header},
    {"snb", "Sandy Bridge", "", Encoding::gen6, gen6, without_compute(32, 32, 24), {}},
    {"ivb", "Ivy Bridge", "", Encoding::gen7, gen7, with_compute_scratch(36, 1 << 10, 12 << 10),
     gen7_header},
    {"hsw", "Haswell", "7p5", Encoding::gen7, gen7_5, with_compute_scratch(64, 2 << 10, 2 << 20),
     gen8_header},
    {"bdw", "Broadwell", "8", Encoding::gen8, gen8.with({erratum_disputed_multiply}),
     limits_with(42), gen8_header},
    {"skl", "Skylake", "9", Encoding::gen8, gen9, limits_with(56), gen9_header},
    {"kbl", "Kaby Lake", "9", Encoding::gen8, gen9, limits_with(56), gen9_header},
    {"icl", "Ice Lake", "11", Encoding::gen11, gen11, limits_with(56), gen11_header},
    {"tgl", "Tiger Lake", "12p1", Encoding::gen12, gen12, limits_with(64), gen12_header},
};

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
