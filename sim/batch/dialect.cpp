#include "sim/batch/dialect.h"

#include <fmt/core.h>

#include "sim/trap.h"

namespace genslc::sim::batch {
namespace {

// clang-format off
constexpr Dialect gen9 = {
    .line_width = {1, 29, 12},
    .clip_far = bit(1, 26),
    .depth = {.format = {1, 20, 18}, .level = {4, 3, 0}, .width = {4, 17, 4}, .height = {4, 31, 18},
              .first_layer = {5, 20, 10}, .layers = {5, 31, 21}},
    .stencil_layer_pitch = {4, 14, 0}};

constexpr Dialect gen8 = {
    .line_width = {2, 27, 18},
    .clip_far = bit(1, 0),
    .depth = gen9.depth,
    .stencil_layer_pitch = gen9.stencil_layer_pitch,
    .stencil_reference_with_blend_constant = true,
    .declares_pixel_interpolator = false,
    .shared_size_is_linear = true,
    .has_uniform_layouts = false,
    .counts_per_pixel = 4,
    .absolute_constants = mmio::older_absolute_constants};

constexpr Dialect gen7 = [] {
  Dialect dialect = gen8;
  dialect.is_restated = true;
  dialect.layer_pitch_rows = 1;
  dialect.counts_per_pixel = 1;
  return dialect;
}();

constexpr Dialect gen7_5 = [] {
  Dialect dialect = gen7;
  dialect.has_haswell_fields = true;
  dialect.counts_per_pixel = gen8.counts_per_pixel;
  return dialect;
}();

constexpr Dialect gen12 = {
    .line_width = gen9.line_width,
    .clip_far = gen9.clip_far,
    .depth = {.format = {1, 26, 24}, .level = {7, 19, 16}, .width = {4, 14, 1},
              .height = {4, 30, 17}, .first_layer = {5, 18, 8}, .layers = {5, 30, 20}},
    .stencil_layer_pitch = {7, 14, 0},
    .stencil_has_type = true};
// clang-format on

constexpr std::pair<std::string_view, const Dialect*> dialects[] = {
    {"ivb", &gen7}, {"hsw", &gen7_5}, {"bdw", &gen8}, {"skl", &gen9},
    {"kbl", &gen9}, {"icl", &gen9},   {"tgl", &gen12}};

}  // namespace

const Dialect& dialect_of(const isa::Target& target) {
  for (const auto& [name, dialect] : dialects)
    if (name == target.name) return *dialect;
  throw Trap(fmt::format("the simulator does not know the commands of {}", target.name));
}

}  // namespace genslc::sim::batch
