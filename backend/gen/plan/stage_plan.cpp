#include "backend/gen/plan/stage_plan.h"

#include <algorithm>

#include "isa/gen/messages.h"

namespace genslc::backend {
namespace {

using namespace ir;

// The MemoryKind of a read that may see another invocation's release: an atomic, or a coherent
// load. GLSL's shared variables are always coherent. Zero for any other read.
uint8_t synchronises_through(const Shader& shader, Inst read) {
  if (read.is(Op::image_load) || read.is(Op::image_atomic))
    return read.is(Op::image_atomic) || read.is_marked(coherent_access) ? image_memory : 0;
  if (!read.is(Op::load) && !read.is(Op::atomic)) return 0;
  if (shader.resource(read).kind == ResourceKind::shared) return shared_memory;
  return read.is(Op::atomic) || read.is_marked(coherent_access) ? buffer_memory : 0;
}

void plan_indexed_push(StagePlan& plan) {
  if (!plan.shader.layout) return;
  for (const Inst load : plan.shader.code) {
    if (!plan.uses.is_live(load) || !is_indexed_push(plan.shader, load)) continue;
    const auto range =
        std::ranges::find(plan.layout.push_ranges, load.index(), &PushRange::resource);
    const std::optional<unsigned> offset = plan.layout.find_pushed(load.index(), 0, 0);
    const InputPlan::IndexedPush earlier = plan.inputs.indexed_push;
    if (!offset || (earlier.size != 0 && earlier.offset != *offset))
      throw Error::invalid(
          "only one range of push constants can have a variable offset, and it must start at 0",
          load.location());
    plan.inputs.indexed_push = {*offset, range->size};
  }
}

}  // namespace

StagePlan::StagePlan(const ShaderFacts& facts, const Options& given_options,
                     const StageLayout& given_layout)
    : shader(facts.shader),
      is_vec4(facts.is_vec4),
      uses(facts.uses),
      divergence(facts.divergence),
      forms(facts.forms),
      options(given_options),
      layout(given_layout),
      urb(shader, *options.target, layout.varyings.first) {
  state.push_registers = options.target->registers.registers_for(layout.push_bytes());
  const TableSizes tables = layout.has_numbered_tables
                                ? numbered_table_sizes(shader)
                                : TableSizes{layout.surfaces.size(), layout.samplers.size()};
  state.binding_table_entries = tables.surfaces;
  state.sampler_count = tables.samplers;
  for (Inst inst : shader.code) {
    if (!uses.is_live(inst)) continue;
    if (inst.is(Op::store_output)) output_stores.push_back(inst);
    if (inst.has(reads_memory) && uses.count(inst) != 0)
      synchronising_reads |= synchronises_through(shader, inst);
    if (writes_resource(inst.op())) {
      const ResourceKind kind = shader.resource(inst).kind;
      state.writes_memory |= kind != ResourceKind::scratch && kind != ResourceKind::shared;
    }
  }
  plan_indexed_push(*this);
  inputs.places.resize(shader.interface.inputs.size());
  switch (shader.stage()) {
    case Stage::vertex: plan_vertex(*this); break;
    case Stage::tess_control: plan_tess_control(*this); break;
    case Stage::tess_evaluation: plan_tess_evaluation(*this); break;
    case Stage::geometry: plan_geometry(*this); break;
    case Stage::fragment: plan_fragment(*this); break;
    case Stage::compute: plan_compute(*this); break;
  }

  const bool has_bare_payload = state.stage == gen::Stage::fragment && state.push_registers == 0 &&
                                state.fragment.attribute_count == 0;
  if (has_bare_payload && options.target->has(isa::Erratum::empty_pixel_payload)) {
    state.fragment.attribute_count = 1;
    state.fragment.sources[0].constant = gen::AttributeSource::Constant::zero;
  }
}

gen::LaunchState StagePlan::state_for(unsigned simd) const {
  gen::LaunchState result = state;
  if (state.stage == gen::Stage::compute) {
    const unsigned invocations = shader.interface.modes.workgroup_invocations();
    result.compute.threads_per_group = (invocations + simd - 1) / simd;
    result.compute.last_thread_mask = ~0U >> (32 - ((invocations - 1) % simd + 1));
    result.compute.per_thread_registers =
        inputs.per_thread.size() * options.target->registers.registers_for(2 * simd);
    result.compute.uses_barrier &= result.compute.threads_per_group > 1;
  }
  result.enable_width(*options.target, simd);
  // Without split sends the URB handles and the outputs must be consecutive. Leaving registers free
  // after the handles lets the outputs be computed there.
  const bool ends_with_handles =
      state.stage == gen::Stage::vertex || state.stage == gen::Stage::tess_evaluation;
  if (ends_with_handles && !is_vec4 && !options.target->has(isa::Feature::split_send) &&
      gen::payload_layout(*options.target, result, simd).registers +
              gen::UrbMessage::max_components <=
          payload_budget(*options.target))
    result.start_register[0] += gen::UrbMessage::max_components;
  return result;
}

}  // namespace genslc::backend
