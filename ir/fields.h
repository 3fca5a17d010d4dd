// Lists the fields of the interface's records and the names of their enumerators. The IR's text
// form and the object file are both written and read through these lists.

#pragma once

#include <span>
#include <string_view>

#include "ir/shader.h"

namespace genslc::ir {

// Each list is indexed by enumerator. The argument only selects the overload.
std::span<const std::string_view> names_of(Stage);
std::span<const std::string_view> names_of(SystemValue);
std::span<const std::string_view> names_of(Atomic);
std::span<const std::string_view> names_of(Builtin);
std::span<const std::string_view> names_of(Interpolation);
std::span<const std::string_view> names_of(Sampling);
std::span<const std::string_view> names_of(ResourceKind);
std::span<const std::string_view> names_of(Dimension);
std::span<const std::string_view> names_of(NumberKind);
std::span<const std::string_view> names_of(ImageFormat);
std::span<const std::string_view> names_of(DepthLayout);
std::span<const std::string_view> names_of(Primitive);
std::span<const std::string_view> names_of(Spacing);
std::span<const std::string_view> names_of(Winding);
std::span<const std::string_view> names_of(DriverValue::Kind);

template <class Enum>
std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<size_t>(value)];
}

// Each overload calls visit(name, pointer to member) for every field of one record. The first
// argument only selects the overload. Objects of version 3 lack the fields that are visited with a
// third argument.
struct SinceVersion4 {};

void for_each_field(const Varying&, auto&& visit) {
  visit("name", &Varying::name);
  visit("type", &Varying::type);
  visit("declared_element", &Varying::declared_element);
  visit("builtin", &Varying::builtin);
  visit("location", &Varying::location);
  visit("component", &Varying::component);
  visit("blend_index", &Varying::blend_index);
  visit("interpolation", &Varying::interpolation);
  visit("sampling", &Varying::sampling);
  visit("invariant", &Varying::invariant);
  visit("per_patch", &Varying::per_patch);
  visit("two_sided", &Varying::two_sided);
  visit("places", &Varying::places);
  visit("capture_buffer", &Varying::capture_buffer, SinceVersion4{});
  visit("capture_offset", &Varying::capture_offset, SinceVersion4{});
  visit("stream", &Varying::stream, SinceVersion4{});
}

void for_each_field(const Member&, auto&& visit) {
  visit("name", &Member::name);
  visit("type", &Member::type);
  visit("kind", &Member::kind);
  visit("offset", &Member::offset);
  visit("array_size", &Member::array_size);
  visit("array_stride", &Member::array_stride);
  visit("matrix_stride", &Member::matrix_stride);
  visit("row_major", &Member::row_major);
}

void for_each_field(const DriverValue&, auto&& visit) {
  visit("kind", &DriverValue::kind);
  visit("resource", &DriverValue::resource);
  visit("format", &DriverValue::format);
  visit("offset", &DriverValue::offset);
}

void for_each_field(const Resource&, auto&& visit) {
  visit("name", &Resource::name);
  visit("kind", &Resource::kind);
  visit("set", &Resource::set);
  visit("binding", &Resource::binding);
  visit("array_size", &Resource::array_size);
  visit("size", &Resource::size);
  visit("volatile", &Resource::is_volatile);
  visit("initial_data", &Resource::initial_data);
  visit("members", &Resource::members);
  visit("dimension", &Resource::dimension);
  visit("arrayed", &Resource::arrayed);
  visit("multisampled", &Resource::multisampled);
  visit("shadow", &Resource::shadow);
  visit("texel_kind", &Resource::texel_kind);
  visit("format", &Resource::format);
  visit("in_heap", &Resource::in_heap, SinceVersion4{});
  visit("values", &Resource::values, SinceVersion4{});
}

void for_each_field(const FloatControls&, auto&& visit) {
  visit("keeps_denormals", &FloatControls::keeps_denormals);
  visit("flushes_denormals", &FloatControls::flushes_denormals);
  visit("rounds_to_zero", &FloatControls::rounds_to_zero);
  visit("keeps_specials", &FloatControls::keeps_specials);
}

void for_each_field(const Modes&, auto&& visit) {
  visit("stage", &Modes::stage);
  visit("workgroup_size", &Modes::workgroup_size);
  visit("early_fragment_tests", &Modes::early_fragment_tests);
  visit("depth_layout", &Modes::depth_layout);
  visit("per_sample", &Modes::per_sample);
  visit("input_vertices", &Modes::input_vertices);
  visit("output_vertices", &Modes::output_vertices);
  visit("invocations", &Modes::invocations);
  visit("primitive", &Modes::primitive);
  visit("spacing", &Modes::spacing);
  visit("winding", &Modes::winding);
  visit("point_mode", &Modes::point_mode);
  visit("patch_slots", &Modes::patch_slots);
  visit("vertex_slots", &Modes::vertex_slots);
  visit("constant_vertex_count", &Modes::constant_vertex_count);
  visit("control_bits", &Modes::control_bits);
  visit("floats", &Modes::floats, SinceVersion4{});
  visit("has_quads", &Modes::has_quads, SinceVersion4{});
  visit("post_depth_coverage", &Modes::post_depth_coverage, SinceVersion4{});
  visit("coarse", &Modes::coarse, SinceVersion4{});
  visit("capture_strides", &Modes::capture_strides, SinceVersion4{});
}

void for_each_field(const PushedBytes&, auto&& visit) {
  visit("resource", &PushedBytes::resource);
  visit("offset", &PushedBytes::offset);
  visit("size", &PushedBytes::size);
  visit("masked", &PushedBytes::is_masked);
}

void for_each_field(const FixedLayout&, auto&& visit) {
  visit("push", &FixedLayout::push);
  visit("valid_mask_offset", &FixedLayout::valid_mask_offset);
  visit("subgroup_id_offset", &FixedLayout::subgroup_id_offset);
  visit("typed_uniform_buffers", &FixedLayout::typed_uniform_buffers);
  visit("color_targets", &FixedLayout::color_targets);
  visit("shares_first_alpha", &FixedLayout::shares_first_alpha);
  visit("simd", &FixedLayout::simd);
  visit("most_threads", &FixedLayout::most_threads);
}

void for_each_field(const Local&, auto&& visit) {
  visit("type", &Local::type);
  visit("length", &Local::length);
}

}  // namespace genslc::ir
