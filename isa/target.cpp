#include "isa/target.h"

#include <algorithm>
#include <charconv>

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

struct Alias {
  std::string_view name, target;
};
constexpr Alias aliases[] = {{"gen3", "i915"},      {"i945", "i915"},     {"pineview", "i915"},
                             {"gen9", "skl"},       {"skylake", "skl"},   {"kabylake", "kbl"},
                             {"aml", "kbl"},        {"amberlake", "kbl"}, {"cfl", "kbl"},
                             {"coffeelake", "kbl"}, {"whl", "kbl"},       {"whiskeylake", "kbl"},
                             {"cml", "kbl"},        {"cometlake", "kbl"}};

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
    {0x9B21, 0x9BF6, "kbl"}};

}  // namespace

std::span<const Target> targets() { return all_targets; }

const Target& default_target() { return all_targets[0]; }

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
