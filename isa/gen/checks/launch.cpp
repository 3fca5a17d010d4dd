// Launch state that the hardware's fields cannot hold, or that would hang it.
#include "isa/gen/checks/context.h"

namespace genslc::gen {
namespace {

bool is_allocation_size(uint32_t bytes, uint32_t limit) {
  return bytes == 0 || (std::has_single_bit(bytes) && bytes >= 1024 && bytes <= limit);
}

void check_vertex(CheckContext& c, const VertexState& vertex) {
  c.require(c.simd == 8, "L1", "vertex kernels are SIMD8");
  c.require(vertex.read_length * 2u <= c.target.limits.vertex_attributes, "L1",
            "there are too many vertex attributes");
  c.require(vertex.entry_size > 0 && vertex.read_length <= vertex.entry_size * 2, "L1",
            "the URB entry is smaller than the inputs");
}

void check_fragment(CheckContext& c, const LaunchState& state) {
  const FragmentState& fragment = state.fragment;
  c.require(fragment.attribute_count <= c.target.limits.fragment_attributes &&
                fragment.read_length >= 1 && fragment.read_length <= 16,
            "L1", "the attribute count or read length is out of range");
  c.forbid(fragment.attribute_count == 0 && state.push_registers == 0 &&
               c.target.has(isa::Capability::erratum_empty_pixel_payload),
           "W2", "the pixel payload has neither an attribute nor a push constant");
}

void check_compute(CheckContext& c, const ComputeState& compute) {
  c.require(compute.threads_per_group >= 1 &&
                compute.threads_per_group <= c.target.limits.threads_per_group,
            "L1", "the number of threads in a group is out of range");
  c.require(is_allocation_size(compute.shared_bytes, c.target.limits.shared_bytes), "L1",
            "the shared memory size is not a power of two that the hardware offers");
}

}  // namespace

void check_launch_state(CheckContext& c) {
  const LaunchState& state = *c.state;
  const Payload payload = payload_layout(state, c.simd);
  c.require(state.has_width(c.simd), "L1", "the state does not enable this width");
  c.require(state.stage == Stage::compute ? payload.push_constants == payload.fixed_registers
                                          : payload.push_constants >= payload.fixed_registers,
            "L1", "the start register does not follow the fixed payload");
  c.require(payload.registers <= register_count, "L1", "the payload passes r127");
  c.require(state.push_registers <= c.target.limits.push_registers, "L1",
            "there are too many push constants");
  c.require(is_allocation_size(state.scratch_bytes, c.target.limits.scratch_bytes), "L1",
            "the scratch size is not a power of two that the hardware offers");
  switch (state.stage) {
    case Stage::vertex: return check_vertex(c, state.vertex);
    case Stage::fragment: return check_fragment(c, state);
    case Stage::compute: return check_compute(c, state.compute);
  }
}

}  // namespace genslc::gen
