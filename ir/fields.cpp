#include "ir/fields.h"

namespace genslc::ir {

std::span<const std::string_view> names_of(Stage) {
  static constexpr std::string_view names[] = {"vertex",   "tess_control", "tess_evaluation",
                                               "geometry", "fragment",     "compute"};
  static_assert(std::size(names) == size_t(Stage::compute) + 1);
  return names;
}

std::span<const std::string_view> names_of(SystemValue) {
  static constexpr std::string_view names[] = {
      "vertex_id",       "instance_id",     "base_vertex",         "base_instance",
      "draw_id",         "frag_coord",      "front_facing",        "sample_id",
      "sample_position", "sample_mask_in",  "local_invocation_id", "local_invocation_index",
      "workgroup_id",    "workgroup_count", "subgroup_size",       "subgroup_invocation",
      "subgroup_id",     "view_index",      "primitive_id",        "invocation_id",
      "patch_vertices",  "tess_coord",      "vertex_id_from_zero", "first_vertex",
      "pixel_coord",     "clip_w",          "output_handle",       "patch_handle",
      "patch_thread",    "facing_sign",     "target_layer",        "relocated",
      "pixel_size",      "depth_plane",     "depth_origin"};
  static_assert(std::size(names) == size_t(SystemValue::depth_origin) + 1);
  return names;
}

std::span<const std::string_view> names_of(Atomic) {
  static constexpr std::string_view names[] = {
      "add",  "imin", "imax", "umin", "umax", "iand", "ior", "ixor", "exchange", "compare_exchange",
      "fadd", "fmin", "fmax"};
  static_assert(std::size(names) == size_t(Atomic::fmax) + 1);
  return names;
}

std::span<const std::string_view> names_of(Builtin) {
  static constexpr std::string_view names[] = {"none",
                                               "position",
                                               "point_size",
                                               "clip_distance",
                                               "cull_distance",
                                               "clip_vertex",
                                               "layer",
                                               "viewport",
                                               "primitive_id",
                                               "point_coord",
                                               "frag_color",
                                               "frag_depth",
                                               "frag_stencil",
                                               "sample_mask",
                                               "tess_level_outer",
                                               "tess_level_inner"};
  static_assert(std::size(names) == size_t(Builtin::tess_level_inner) + 1);
  return names;
}

std::span<const std::string_view> names_of(Interpolation) {
  static constexpr std::string_view names[] = {"smooth", "flat", "noperspective", "shade_model"};
  static_assert(std::size(names) == size_t(Interpolation::shade_model) + 1);
  return names;
}

std::span<const std::string_view> names_of(Sampling) {
  static constexpr std::string_view names[] = {"center", "centroid", "sample"};
  static_assert(std::size(names) == size_t(Sampling::sample) + 1);
  return names;
}

std::span<const std::string_view> names_of(ResourceKind) {
  static constexpr std::string_view names[] = {
      "uniform_buffer", "storage_buffer",   "device_memory", "push_constants",
      "constant_data",  "shared",           "scratch",       "texture",
      "sampler",        "combined_sampler", "image",         "driver_values"};
  static_assert(std::size(names) == size_t(ResourceKind::driver_values) + 1);
  return names;
}

std::span<const std::string_view> names_of(DriverValue::Kind) {
  static constexpr std::string_view names[] = {"heap_buffers",  "heap_textures",  "heap_images",
                                               "heap_samplers", "buffer_address", "address_table",
                                               "base_workgroup"};
  static_assert(std::size(names) == size_t(DriverValue::Kind::base_workgroup) + 1);
  return names;
}

std::span<const std::string_view> names_of(Dimension) {
  static constexpr std::string_view names[] = {"1d", "2d", "3d", "cube", "rectangle", "buffer"};
  static_assert(std::size(names) == size_t(Dimension::buffer) + 1);
  return names;
}

std::span<const std::string_view> names_of(NumberKind) {
  static constexpr std::string_view names[] = {"floating", "signed_int", "unsigned_int", "boolean"};
  static_assert(std::size(names) == size_t(NumberKind::boolean) + 1);
  return names;
}

std::span<const std::string_view> names_of(ImageFormat) {
  static constexpr std::string_view names[] = {
      "unknown",        "rgba32f",     "rgba16f",    "r32f",
      "rgba8",          "rgba8_snorm", "rg32f",      "rg16f",
      "r11f_g11f_b10f", "r16f",        "rgba16",     "rgb10_a2",
      "rg16",           "rg8",         "r16",        "r8",
      "rgba16_snorm",   "rg16_snorm",  "rg8_snorm",  "r16_snorm",
      "r8_snorm",       "rgba32i",     "rgba16i",    "rgba8i",
      "r32i",           "rg32i",       "rg16i",      "rg8i",
      "r16i",           "r8i",         "rgba32ui",   "rgba16ui",
      "rgba8ui",        "r32ui",       "rgb10_a2ui", "rg32ui",
      "rg16ui",         "rg8ui",       "r16ui",      "r8ui"};
  static_assert(std::size(names) == size_t(ImageFormat::r8ui) + 1);
  return names;
}

std::span<const std::string_view> names_of(DepthLayout) {
  static constexpr std::string_view names[] = {"any", "greater", "less", "unchanged"};
  static_assert(std::size(names) == size_t(DepthLayout::unchanged) + 1);
  return names;
}

std::span<const std::string_view> names_of(Primitive) {
  static constexpr std::string_view names[] = {"unknown", "points", "lines", "triangles", "quads"};
  static_assert(std::size(names) == size_t(Primitive::quads) + 1);
  return names;
}

std::span<const std::string_view> names_of(Spacing) {
  static constexpr std::string_view names[] = {"unknown", "equal", "fractional_odd",
                                               "fractional_even"};
  static_assert(std::size(names) == size_t(Spacing::fractional_even) + 1);
  return names;
}

std::span<const std::string_view> names_of(Winding) {
  static constexpr std::string_view names[] = {"unknown", "clockwise", "counter_clockwise"};
  static_assert(std::size(names) == size_t(Winding::counter_clockwise) + 1);
  return names;
}

}  // namespace genslc::ir
