#include "isa/target.h"

#include <algorithm>

namespace genslc::isa {
namespace {

using enum Capability;

constexpr Capabilities gen9_capabilities = {split_send,
                                            plane_instruction,
                                            lrp_instruction,
                                            csel_instruction,
                                            multiply_32x32,
                                            float64,
                                            int64,
                                            float16,
                                            sample_lod_zero,
                                            short_sampler_response,
                                            stencil_output,
                                            erratum_else_skips_endif,
                                            erratum_unread_flag,
                                            erratum_empty_pixel_payload,
                                            erratum_pow_before_wide_write,
                                            erratum_compute_short_sample};

constexpr Limits gen9_limits = {
    .threads_per_group = 56,
    .shared_bytes = 64 << 10,
    .push_registers = 64,
    .scratch_bytes = 2 << 20,
    .binding_table_entries = 240,
    .fragment_attributes = 32,
    .vertex_attributes = 30,
};

constexpr Target all_targets[] = {
    {"skl", "Skylake", "9", Encoding::gen9, gen9_capabilities.with(erratum_cos_exceeds_one),
     gen9_limits},
    {"kbl", "Kaby Lake", "9", Encoding::gen9, gen9_capabilities, gen9_limits},
    {.name = "i915", .description = "GMA 900 to 3150", .family = Family::i915},
};

}  // namespace

std::span<const Target> targets() { return all_targets; }

const Target& default_target() { return all_targets[0]; }

const Target* find_target(std::string_view name) {
  const Target* found = std::ranges::find(all_targets, name, &Target::name);
  return found == std::end(all_targets) ? nullptr : found;
}

}  // namespace genslc::isa
