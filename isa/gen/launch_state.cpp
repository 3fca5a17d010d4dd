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

}  // namespace

void LaunchState::enable_width(unsigned simd) {
  start_register[width_index(simd)] = payload_layout(*this, simd).fixed_registers;
}

Payload payload_layout(const LaunchState& state, unsigned simd) {
  Payload payload;
  unsigned input_registers = 0;
  switch (state.stage) {
    case Stage::vertex:
      payload.fixed_registers = 2;
      input_registers = state.vertex.read_length * 8;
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
