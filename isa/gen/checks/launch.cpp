// Finds launch state that the hardware's fields cannot hold, or that would hang the hardware.
#include "isa/gen/checks/context.h"
#include "isa/gen/messages.h"

namespace genslc::gen {
namespace {

bool is_allocation_size(uint32_t bytes, uint32_t limit) {
  return bytes == 0 || (std::has_single_bit(bytes) && bytes >= 1024 && bytes <= limit);
}

void check_vertex(CheckContext& c, const VertexState& vertex) {
  c.require(vertex.read_length * 2u <= c.target.limits.vertex_attributes, "L1",
            "there are too many vertex attributes");
  c.forbid(vertex.read_length == 0 && c.target.has(isa::Feature::vec4_vertex_stages), "L1",
           "a vec4 vertex kernel must read attributes");
  c.forbid(c.state->push_registers == 0 && c.target.has(isa::Erratum::empty_vertex_push), "W11",
           "the vertex kernel has no push constant");
  c.require(vertex.read_length <= vertex.entry_size * 2, "L1",
            "the URB entry is smaller than the inputs");
}

void check_tess_control(CheckContext& c, const TessControlState& control) {
  c.require(control.instances >= 1 &&
                control.instances * invocations_per_control_thread(c.target) <= max_patch_vertices,
            "L1", "the number of threads for a patch is out of range");
  c.require(control.most_input_vertices >= 1 && control.most_input_vertices <= max_patch_vertices,
            "L1", "the number of input vertices is out of range");
  c.forbid(control.includes_primitive_id && !c.target.has(isa::Feature::eight_patch_dispatch), "L1",
           "a thread with one patch has no register of primitive ids");
}

void check_tess_evaluation(CheckContext& c, const TessEvaluationState& evaluation) {
  c.require(evaluation.read_length <= 32 && evaluation.read_offset < 64, "L1",
            "the patch's read offset or length is out of range");
  c.require(evaluation.output == TessellatorOutput::points ||
                (evaluation.output == TessellatorOutput::lines) ==
                    (evaluation.domain == Domain::isolines),
            "L1", "the tessellator's output does not suit its domain");
  c.forbid(evaluation.computes_w && evaluation.domain != Domain::triangles, "L1",
           "only triangles have a third coordinate");
}

void check_geometry(CheckContext& c, const GeometryState& geometry) {
  c.require(geometry.input_vertices >= 1 && geometry.input_vertices <= 6 &&
                geometry.invocations >= 1 && geometry.invocations <= 32,
            "L1", "the number of input vertices or of invocations is out of range");
  const bool is_vec4 = geometry.dispatch != GeometryDispatch::simd8;
  c.require(is_vec4 == c.target.has(isa::Feature::vec4_vertex_stages) &&
                !(is_vec4 && geometry.includes_vertex_handles) &&
                (geometry.dispatch != GeometryDispatch::dual_object || geometry.invocations == 1) &&
                (geometry.dispatch == GeometryDispatch::single ||
                 !c.target.has(isa::Feature::geometry_allocates_vertices)),
            "L1", "the geometry dispatch does not suit the target or the invocations");
  c.require(is_vec4 || geometry.read_length > 0 || geometry.includes_vertex_handles, "L1",
            "a geometry payload needs pushed inputs or vertex handles");
  c.require(
      geometry.vertex_size >= 1 && geometry.vertex_size <= 31 && geometry.control_data_size <= 8,
      "L1", "the size of a vertex or of the control data is out of range");
  c.forbid(geometry.control_data == ControlData::streams && geometry.control_data_size > 0 &&
               geometry.output != GeometryOutput::points,
           "L1", "only points have streams");
  c.require(geometry.vertex_slot(geometry.has_static_count ? geometry.static_count : 0) <=
                geometry.entry_size * 4u,
            "L1", "the URB entry is smaller than the outputs");
}

void check_fragment(CheckContext& c, const LaunchState& state) {
  const FragmentState& fragment = state.fragment;
  c.forbid(c.simd == 32 && !c.target.has(isa::Feature::simd32_pixels), "L1",
           "this target has no SIMD32 pixel threads");
  c.require(fragment.attribute_count <= c.target.limits.fragment_attributes &&
                fragment.read_length >= 1 && fragment.read_length <= 16,
            "L1", "the attribute count or read length is out of range");
  c.forbid(fragment.coarse &&
               (!c.target.has(isa::Feature::coarse_pixels) || c.simd == 32 || fragment.per_sample ||
                fragment.uses_depth || fragment.uses_coverage || fragment.writes_sample_mask ||
                fragment.writes_stencil || fragment.computed_depth != ComputedDepth::off),
           "L1", "coarse pixels do not suit the target, the width or the rest of the state");
  c.forbid(fragment.attribute_count == 0 && state.push_registers == 0 &&
               c.target.has(isa::Erratum::empty_pixel_payload),
           "W2", "the pixel payload has neither an attribute nor a push constant");
}

void check_compute(CheckContext& c, const ComputeState& compute) {
  c.require(compute.threads_per_group >= 1 &&
                compute.threads_per_group <= c.target.limits.threads_per_group,
            "L1", "the number of threads in a group is out of range");
  const uint32_t scratch = c.state->scratch_bytes;
  c.require(scratch == 0 || (scratch >= c.target.limits.least_compute_scratch &&
                             scratch <= c.target.limits.most_compute_scratch),
            "L1", "the scratch size is not one that compute threads can have");
  c.require(is_allocation_size(compute.shared_bytes, c.target.limits.shared_bytes), "L1",
            "the shared memory size is not a power of two that the hardware offers");
}

void check_setup(CheckContext& c, const SetupState& setup) {
  c.require(c.simd == 8 && setup.read_length >= 1 && setup.entry_size >= 1, "L1",
            "a setup kernel is SIMD8, and both reads and writes attributes");
}

}  // namespace

void check_launch_state(CheckContext& c) {
  const LaunchState& state = *c.state;
  const Payload payload = payload_layout(c.target, state, c.simd);
  c.require(state.has_width(c.simd), "L1", "the state does not enable this width");
  c.require(state.stage == Stage::compute ? payload.push_constants == payload.fixed_registers
                                          : payload.push_constants >= payload.fixed_registers,
            "L1", "the start register does not follow the fixed payload");
  c.require(payload.registers <= c.file.count, "L1", "the payload passes r127");
  c.require(state.push_registers <= c.target.limits.push_registers, "L1",
            "there are too many push constants");
  // Ivy Bridge counts a compute thread's scratch space in kilobytes, and its maximum is not a power
  // of two.
  c.require(is_allocation_size(state.scratch_bytes, c.target.limits.scratch_bytes) ||
                (state.stage == Stage::compute &&
                 state.scratch_bytes == c.target.limits.most_compute_scratch),
            "L1", "the scratch size is not a power of two that the hardware offers");
  if (writes_urb(state.stage)) {
    c.require(c.simd == c.file.narrowest_simd(), "L1", "kernels ahead of the rasteriser are SIMD8");
    c.require(state.entry_slots() > 0 && state.entry_slots() <= UrbMessage::max_offset + 1, "L1",
              "the size of the URB entry is out of range");
  }
  switch (state.stage) {
    case Stage::vertex: return check_vertex(c, state.vertex);
    case Stage::tess_control: return check_tess_control(c, state.tess_control);
    case Stage::tess_evaluation: return check_tess_evaluation(c, state.tess_evaluation);
    case Stage::geometry: return check_geometry(c, state.geometry);
    case Stage::fragment: return check_fragment(c, state);
    case Stage::compute: return check_compute(c, state.compute);
    case Stage::setup: return check_setup(c, state.setup);
  }
}

}  // namespace genslc::gen
