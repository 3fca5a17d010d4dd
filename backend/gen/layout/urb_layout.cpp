#include "backend/gen/layout/urb_layout.h"

#include <algorithm>

namespace genslc::backend {

using namespace ir;

unsigned default_first_varying_slot(const isa::Target& target, bool reserves_clip_slots) {
  return gen::vue::clip_distance_slot_of(target) + (reserves_clip_slots ? 2 : 0);
}

std::optional<unsigned> UrbLayout::in_vertex(const Varying& varying, unsigned component) const {
  namespace vue = gen::vue;
  if (varying.is_distance())
    return 4 * vue::clip_distance_slot_of(target_) + varying.component + varying.location;
  switch (varying.builtin) {
    case Builtin::position: return 4 * vue::position_slot_of(target_) + component;
    case Builtin::point_size: return vue::point_size_component;
    case Builtin::layer: return vue::layer_component;
    case Builtin::viewport: return vue::viewport_component;
    default:
      if (varying.places[component] == unassigned) return std::nullopt;
      return 4 * first_varying_slot_ + varying.places[component];
  }
}

std::optional<unsigned> UrbLayout::in_patch(const Varying& varying, unsigned component,
                                            unsigned vertex) const {
  namespace header = gen::patch_header;
  const auto level = static_cast<unsigned>(varying.location);
  if (varying.builtin == Builtin::tess_level_outer) {
    if (level >= header::outer_levels(domain())) return std::nullopt;
    return header::outer_dword(domain(), level);
  }
  if (varying.builtin == Builtin::tess_level_inner) {
    if (level >= header::inner_levels(domain())) return std::nullopt;
    return raises_inner_levels() && !is_fixed_ ? 4 * header::slots + level
                                               : header::inner_dword(domain(), level);
  }
  const std::optional<unsigned> place = in_vertex(varying, component);
  if (!place) return std::nullopt;
  return varying.per_patch ? 4 * level_slots() + varying.places[component]
                           : 4 * patch_slots(vertex) + *place;
}

std::optional<unsigned> UrbLayout::of_input(Inst load, unsigned vertex) const {
  const Varying& input = interface_.inputs[load.index()];
  return interface_.modes.stage == Stage::tess_evaluation ? in_patch(input, load.detail(), vertex)
                                                          : in_vertex(input, load.detail());
}

unsigned UrbLayout::output_vertex_slots() const {
  unsigned slots = first_varying_slot_;
  for (const Varying& output : interface_.outputs) {
    for (unsigned c = 0; c < output.type.rows; ++c) {
      if (const auto place = in_vertex(output, c)) slots = std::max(slots, *place / 4 + 1);
    }
  }
  return slots;
}

unsigned UrbLayout::most_vertex_slots() const {
  constexpr unsigned largest_vertex = 62;  // That a geometry shader can emit.
  return is_fixed_ ? largest_vertex : first_varying_slot_ + target_.limits.fragment_attributes;
}

unsigned UrbLayout::patch_slots(unsigned vertices) const {
  return level_slots() + interface_.modes.patch_slots + vertices * patch_vertex_slots();
}

gen::Domain UrbLayout::domain() const {
  switch (interface_.modes.primitive) {
    case Primitive::triangles: return gen::Domain::triangles;
    case Primitive::lines: return gen::Domain::isolines;
    default: return gen::Domain::quads;  // Also if it is unknown: see lower/unknown_domain.cpp.
  }
}

gen::GeometryState UrbLayout::geometry_state() const {
  using Output = gen::GeometryOutput;
  constexpr unsigned pair_bits = 256;
  const Modes& modes = interface_.modes;
  gen::GeometryState state{
      .input_vertices = uint8_t(modes.input_vertices),
      .invocations = uint8_t(modes.invocations),
      .output = modes.primitive == Primitive::points  ? Output::points
                : modes.primitive == Primitive::lines ? Output::line_strips
                                                      : Output::triangle_strips,
      .vertex_size = uint8_t((output_vertex_slots() + 1) / 2),
      .control_data = modes.control_bits == 2 ? gen::ControlData::streams : gen::ControlData::cuts,
      .control_data_size =
          uint8_t((modes.control_bits * modes.output_vertices + pair_bits - 1) / pair_bits),
      .has_static_count = modes.constant_vertex_count != unassigned,
      .static_count = uint16_t(std::max(modes.constant_vertex_count, 0))};
  if (is_vec4())
    state.dispatch = modes.invocations > 1 ? gen::GeometryDispatch::dual_instance
                                           : gen::GeometryDispatch::dual_object;
  if (target_.has(isa::Feature::geometry_allocates_vertices)) {
    state.dispatch = gen::GeometryDispatch::single;
    state.entry_size = (state.vertex_size + 1) / 2;
    return state;
  }
  const unsigned vertices = state.has_static_count ? state.static_count : modes.output_vertices;
  state.entry_size = std::max((state.vertex_slot(vertices) + 3) / 4, 1U);
  return state;
}

std::vector<DwordRun> UrbLayout::vertex_writes(std::span<const Value> values) const {
  const size_t alignment = is_vec4() ? 8 : 4;
  const size_t most_slots = !is_vec4() ? 2 : target_.has(isa::Feature::message_registers) ? 12 : 14;
  const auto is_written = [&](size_t place) { return place < 4 || values[place] != Value::none; };
  std::vector<DwordRun> runs;
  for (size_t place = 0; place < values.size(); ++place) {
    if (!is_written(place)) continue;
    const size_t first = place / alignment * alignment;
    size_t end = std::min(first + 4 * most_slots, values.size());
    while (!is_written(end - 1)) --end;
    runs.push_back({first, end});
    place = end - 1;
  }
  return runs;
}

}  // namespace genslc::backend
