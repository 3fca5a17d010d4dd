// The layout of each stage's thread payload. It follows the Sandy Bridge manual, volume 2 part 1,
// and was checked against Mesa's brw_fs_thread_payload.cpp.

#include "isa/gen/launch_state.h"

#include <algorithm>
#include <utility>

namespace genslc::gen {
namespace {

constexpr unsigned vec4_bytes = 16;

// Returns the number of registers used.
unsigned lay_out_pixel_groups(const isa::Target& target, const FragmentState& state, unsigned simd,
                              Payload& payload) {
  const unsigned groups = simd == 32 ? 2 : 1;
  const unsigned dword_registers = target.registers.registers_per_value(std::min(simd, 16u));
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
  payload.depth_plane = take(state.uses_depth_plane, 1);
  return next;
}

// Returns the number of registers used.
unsigned lay_out_control(const isa::Target& target, const TessControlState& state,
                         Payload& payload) {
  unsigned next = 1;
  payload.has_handles_per_channel = target.has(isa::Feature::eight_patch_dispatch);
  if (payload.has_handles_per_channel) payload.urb_handles = next++;
  if (state.includes_primitive_id) payload.primitive_ids = next++;
  payload.input_handles = next;
  return next + (payload.has_handles_per_channel
                     ? state.most_input_vertices
                     : target.registers.registers_for(max_patch_vertices * 4));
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

// Returns the number of registers used. If the kernel can change the outcome of the depth or
// stencil test, the render target write does that test, with values that the thread must pass on
// from its payload.
unsigned lay_out_pixels_after_setup(const FragmentState& state, Payload& payload) {
  const DepthStencilUse& use = state.depth_stencil;
  const bool computes = state.computed_depth != ComputedDepth::off;
  const bool uses_buffer = use.tests_depth || use.writes_depth;
  const bool changes_stencil = use.tests_stencil && use.writes_stencil;
  const bool is_late =
      (computes && uses_buffer) || (state.kills_pixels && (use.writes_depth || changes_stencil));
  payload.returns_depth = is_late && (computes || uses_buffer);
  payload.pixels[0].quads = 1;
  unsigned next = 2;
  if (state.uses_depth || (payload.returns_depth && !computes))
    payload.pixels[0].depth = std::exchange(next, next + 2);
  if (is_late && use.tests_stencil) payload.destination_stencil = next++;
  if (is_late && use.tests_depth && (computes || changes_stencil))
    payload.destination_depth = std::exchange(next, next + 2);
  return next;
}

// Returns the number of registers of inputs.
unsigned lay_out_vec4(const isa::Target& target, const LaunchState& state, Payload& payload) {
  payload.fixed_registers = 1;
  payload.slot_bytes = vec4_bytes;
  switch (state.stage) {
    case Stage::vertex:
      payload.slot_bytes = payload.register_bytes;
      return state.vertex.read_length * 2;
    case Stage::tess_evaluation:
      payload.tess_coordinates = payload.fixed_registers++;
      return state.tess_evaluation.read_length;
    default: break;
  }
  const GeometryState& geometry = state.geometry;
  if (target.has(isa::Feature::geometry_allocates_vertices))
    ++payload.fixed_registers;  // For the indices of transform feedback.
  else if (geometry.includes_primitive_id)
    payload.primitive_ids = payload.fixed_registers++;
  if (geometry.dispatch == GeometryDispatch::dual_object)
    payload.slot_bytes = payload.register_bytes;
  payload.pushed_slots = geometry.read_length * 2;
  return geometry.input_vertices * payload.pushed_slots * payload.slot_bytes /
         payload.register_bytes;
}

// Returns the number of registers of inputs.
unsigned lay_out_stage(const isa::Target& target, const LaunchState& state, unsigned simd,
                       Payload& payload) {
  if (target.has(isa::Feature::vec4_vertex_stages) && writes_urb(state.stage) &&
      state.stage != Stage::tess_control)
    return lay_out_vec4(target, state, payload);
  switch (state.stage) {
    case Stage::vertex:
      payload.urb_handles = 1;
      payload.fixed_registers = 2;
      return state.vertex.read_length * 8;
    case Stage::tess_control:
      payload.fixed_registers = lay_out_control(target, state.tess_control, payload);
      return 0;
    case Stage::tess_evaluation:
      payload.tess_coordinates = 1;
      payload.urb_handles = 4;
      payload.fixed_registers = 5;
      return target.registers.registers_for(state.tess_evaluation.read_length * 2 * vec4_bytes);
    case Stage::geometry:
      payload.fixed_registers = lay_out_geometry(state.geometry, payload);
      return state.geometry.input_vertices * state.geometry.read_length * 8;
    case Stage::fragment:
      payload.fixed_registers = target.has(isa::Feature::setup_kernel)
                                    ? lay_out_pixels_after_setup(state.fragment, payload)
                                    : lay_out_pixel_groups(target, state.fragment, simd, payload);
      return target.registers.registers_for(state.fragment.attribute_count * 4 * vec4_bytes);
    case Stage::compute: payload.fixed_registers = 1; return state.compute.per_thread_registers;
    case Stage::setup:
      payload.fixed_registers = 3;
      payload.slot_bytes = vec4_bytes;
      payload.pushed_slots = state.setup.read_length * 2;
      return 3 * state.setup.read_length;
  }
  return 0;
}

}  // namespace

unsigned LaunchState::entry_slots() const {
  switch (stage) {
    case Stage::vertex: return vertex.entry_size * 4;
    case Stage::tess_control: return tess_control.entry_size * 4;
    case Stage::tess_evaluation: return tess_evaluation.entry_size * 4;
    case Stage::geometry: return geometry.entry_size * 4;
    case Stage::setup: return setup.entry_size * 4;
    default: return 0;
  }
}

void LaunchState::enable_width(const isa::Target& target, unsigned simd) {
  start_register[width_index(simd)] = payload_layout(target, *this, simd).fixed_registers;
}

Payload payload_layout(const isa::Target& target, const LaunchState& state, unsigned simd) {
  Payload payload{.register_bytes = target.registers.bytes,
                  .slot_bytes = 4 * target.registers.bytes};
  const unsigned input_registers = lay_out_stage(target, state, simd, payload);
  payload.push_constants =
      state.has_width(simd) ? state.start_register[width_index(simd)] : payload.fixed_registers;
  const unsigned inputs = payload.push_constants + state.push_registers;
  (state.stage == Stage::compute ? payload.per_thread_constants : payload.attributes) = inputs;
  payload.registers = inputs + input_registers;
  return payload;
}

}  // namespace genslc::gen
