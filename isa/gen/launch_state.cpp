#include "isa/gen/launch_state.h"

#include <algorithm>

namespace genslc::gen {
namespace {

// Returns the number of registers used.
unsigned lay_out_pixel_groups(const FragmentState& state, unsigned simd, Payload& payload) {
  const unsigned groups = simd == 32 ? 2 : 1;
  const unsigned dword_registers = std::min(simd, 16u) / 8;
  unsigned next = 1;
  const auto take = [&](bool wanted, unsigned registers) -> uint8_t {
    if (!wanted) return 0;
    next += registers;
    return next - registers;
  };
  for (unsigned i = 0; i < groups; ++i) payload.pixels[i].quads = take(true, 1);
  for (unsigned i = 0; i < groups; ++i) {
    Payload::PixelGroup& group = payload.pixels[i];
    for (unsigned mode = 0; mode < barycentric_mode_count; ++mode)
      group.barycentrics[mode] = take(state.barycentric_modes >> mode & 1, 2 * dword_registers);
    group.depth = take(state.uses_depth, dword_registers);
    group.w = take(state.uses_w, dword_registers);
    group.sample_offsets = take(state.uses_sample_offsets, 1);
    group.coverage = take(state.uses_coverage, dword_registers);
  }
  return next;
}

// Returns the number of registers used.
unsigned lay_out_geometry(const GeometryState& state, Payload& payload) {
  payload.urb_handles = 1;
  payload.pushed_slots = state.read_length * 2;
  payload.has_handles_per_channel = state.invocations == 1;
  unsigned next = 2;
  if (state.includes_primitive_id) payload.primitive_ids = next++;
  if (!state.includes_vertex_handles) return next;
  payload.input_handles = next;
  return next + (payload.has_handles_per_channel ? state.input_vertices : 1);
}

}  // namespace

unsigned LaunchState::entry_slots() const {
  switch (stage) {
    case Stage::vertex: return vertex.entry_size * 4;
    case Stage::tess_control: return tess_control.entry_size * 4;
    case Stage::tess_evaluation: return tess_evaluation.entry_size * 4;
    case Stage::geometry: return geometry.entry_size * 4;
    default: return 0;
  }
}

void LaunchState::enable_width(unsigned simd) {
  start_register[width_index(simd)] = payload_layout(*this, simd).fixed_registers;
}

Payload payload_layout(const LaunchState& state, unsigned simd) {
  Payload payload;
  unsigned input_registers = 0;
  switch (state.stage) {
    case Stage::vertex:
      payload.urb_handles = 1;
      payload.fixed_registers = 2;
      input_registers = state.vertex.read_length * 8;
      break;
    case Stage::tess_control:
      payload.input_handles = 1;
      payload.fixed_registers = 5;
      break;
    case Stage::tess_evaluation:
      payload.tess_coordinates = 1;
      payload.urb_handles = 4;
      payload.fixed_registers = 5;
      input_registers = state.tess_evaluation.read_length;
      break;
    case Stage::geometry:
      payload.fixed_registers = lay_out_geometry(state.geometry, payload);
      input_registers = state.geometry.input_vertices * state.geometry.read_length * 8;
      break;
    case Stage::fragment:
      payload.fixed_registers = lay_out_pixel_groups(state.fragment, simd, payload);
      input_registers = state.fragment.attribute_count * 2;
      break;
    case Stage::compute:
      payload.fixed_registers = 1;
      input_registers = state.compute.per_thread_registers;
      break;
  }
  payload.push_constants =
      state.has_width(simd) ? state.start_register[width_index(simd)] : payload.fixed_registers;
  const unsigned inputs = payload.push_constants + state.push_registers;
  (state.stage == Stage::compute ? payload.per_thread_constants : payload.attributes) = inputs;
  payload.registers = inputs + input_registers;
  return payload;
}

}  // namespace genslc::gen
