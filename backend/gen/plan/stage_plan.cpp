#include "backend/gen/plan/stage_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/lower/passes.h"
#include "backend/gen/support.h"
#include "isa/gen/messages.h"

namespace genslc::backend {
namespace {

using namespace ir;

// What the payload may fill, leaving the rest of the registers to start work with.
constexpr unsigned payload_budget = 104;
// Where each of a group's threads has its own copy, all of which must fit in the URB.
constexpr unsigned most_repeated_push_registers = 16;
constexpr unsigned most_samplers = 128;

unsigned samplers_of(const isa::Target& target) {
  return target.has(isa::Feature::many_samplers) ? most_samplers : 16;
}

unsigned push_registers_of(const StagePlan& plan) {
  const isa::Target& target = *plan.options.target;
  const bool are_repeated =
      plan.state.stage == gen::Stage::compute && !target.has(isa::Feature::cross_thread_constants);
  return are_repeated ? most_repeated_push_registers : target.limits.push_registers;
}

// The MemoryKind of a read that may see a flag: an atomic, or a load that is coherent. GLSL's
// shared variables always are. Zero for any other.
uint8_t synchronises_through(const Shader& shader, Inst read) {
  if (read.is(Op::image_load) || read.is(Op::image_atomic))
    return read.is(Op::image_atomic) || read.is_marked(coherent_access) ? image_memory : 0;
  if (!read.is(Op::load) && !read.is(Op::atomic)) return 0;
  if (shader.resource(read).kind == ResourceKind::shared) return shared_memory;
  return read.is(Op::atomic) || read.is_marked(coherent_access) ? buffer_memory : 0;
}

template <class Entry>
size_t find_or_add(std::vector<Entry>& table, Entry first, size_t count, size_t limit,
                   std::string_view what, Location location) {
  const auto nth = [&](size_t n) {
    Entry entry = first;
    entry.element += n;
    return entry;
  };
  for (size_t index = 0; index + count <= table.size(); ++index) {
    size_t same = 0;
    while (same < count && table[index + same] == nth(same)) ++same;
    if (same == count) return index;
  }
  if (table.size() + count > limit)
    throw Error::over_limit(fmt::format("the shader uses more than {} {}", limit, what), location);
  for (size_t n = 0; n < count; ++n) table.push_back(nth(n));
  return table.size() - count;
}

template <class Entry>
void reserve(std::vector<Entry>& table, int32_t first, Entry entry, const Entry& gap,
             const Resource& resource, size_t limit) {
  if (first < 0) return;
  const size_t end = size_t{resource.array_size} + first;
  if (end > limit)
    throw Error::over_limit(
        fmt::format("the layout puts '{}' past the end of its table", resource.name));
  table.resize(std::max(table.size(), end), gap);
  // An alias of the same descriptor gets entries of its own after the driver's.
  for (Entry& place : std::span(table).subspan(first, resource.array_size)) {
    if (place == gap) place = entry;
    ++entry.element;
  }
}

// The selector finds these entries already there.
void reserve_driver_bindings(StagePlan& plan) {
  const std::vector<Resource>& resources = plan.shader.interface.resources;
  const size_t targets = plan.layout.surfaces.size();
  for (uint32_t i = 0; i < resources.size(); ++i) {
    const Resource& resource = resources[i];
    const DriverBinding* given = plan.options.key.binding_of(resource);
    if (given == nullptr) continue;
    if (resource.kind != ResourceKind::sampler) {
      if (static_cast<size_t>(given->first_surface) < targets)
        throw Error::invalid(
            fmt::format("the layout gives '{}' the entry of a render target", resource.name));
      reserve(plan.layout.surfaces, given->first_surface, {surface_kind_of(resource), i},
              {Surface::Kind::unused}, resource, plan.options.target->limits.binding_table_entries);
    }
    if (resource.kind == ResourceKind::sampler || resource.kind == ResourceKind::combined_sampler)
      reserve(plan.layout.samplers, given->first_sampler, {i}, {SamplerSlot::unused}, resource,
              samplers_of(*plan.options.target));
  }
}

}  // namespace

Surface::Kind surface_kind_of(const Resource& resource) {
  return resource.is_memory()                   ? Surface::Kind::buffer
         : resource.kind == ResourceKind::image ? Surface::Kind::image
                                                : Surface::Kind::texture;
}

uint8_t Bindings::surface(Surface wanted, Location location, unsigned count) {
  return find_or_add(layout_.surfaces, wanted, count, target_.limits.binding_table_entries,
                     "buffers, textures and images", location);
}

unsigned Bindings::sampler(SamplerSlot wanted, Location location, unsigned count) {
  const unsigned index =
      find_or_add(layout_.samplers, wanted, count, most_samplers, "samplers", location);
  if (layout_.samplers.size() > samplers_of(target_))
    require(target_, isa::Feature::many_samplers, "more than 16 samplers", location);
  return index;
}

StagePlan::StagePlan(Shader& source, const Options& given)
    : shader(source),
      options(given),
      entries(source.interface, *given.target, given.reserves_clip_slots),
      uses(source.code),
      divergence(divergence_on(*given.target, source)),
      treatments(choose_treatments(source, uses, divergence, is_vec4())) {
  for (Inst inst : shader.code) {
    if (!uses.is_live(inst)) continue;
    if (inst.is(Op::store_output)) output_stores.push_back(inst);
    if (inst.has(reads_memory) && uses.count(inst) != 0)
      synchronising_reads |= synchronises_through(shader, inst);
    if (is_between(inst.op(), Op::store, Op::image_atomic) && inst.has(writes_memory)) {
      const ResourceKind kind = shader.resource(inst).kind;
      state.writes_memory |= kind != ResourceKind::scratch && kind != ResourceKind::shared;
    }
  }
  layout.first_varying_slot = entries.first_varying_slot();
  inputs.places.resize(shader.interface.inputs.size());
  switch (shader.stage()) {
    case Stage::vertex: plan_vertex(*this); break;
    case Stage::tess_control: plan_tess_control(*this); break;
    case Stage::tess_evaluation: plan_tess_evaluation(*this); break;
    case Stage::geometry: plan_geometry(*this); break;
    case Stage::fragment: plan_fragment(*this); break;
    case Stage::compute: plan_compute(*this); break;
  }

  reserve_driver_bindings(*this);

  const unsigned most_pushed =
      options.key.push_register_limit != 0 ? options.key.push_register_limit : ~0U;
  const unsigned widest = gen::writes_urb(state.stage) ? 8 : std::max(options.simd, 16U);
  gen::LaunchState bare = state_for(widest);
  bare.enable_width(*options.target, widest);
  const unsigned taken = gen::payload_layout(*options.target, bare, widest).registers;
  push.emplace(source, uses, treatments, *options.target,
               std::min({push_registers_of(*this), most_pushed,
                         payload_budget - std::min(taken, payload_budget)}),
               // A compute thread's constants all come from one buffer that the driver writes.
               state.stage != gen::Stage::compute && !options.key.robust_buffer_access &&
                   options.target->has(isa::Feature::pushed_buffers));
  layout.push_ranges = push->ranges();
  state.push_registers = push->registers();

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
    result.compute.per_thread_registers = inputs.per_thread.size() * (simd == 32 ? 2 : 1);
    result.compute.uses_barrier &= result.compute.threads_per_group > 1;
  }
  result.enable_width(*options.target, simd);
  // With one run for each payload, a vertex is best built right behind its handles.
  const bool ends_with_handles =
      state.stage == gen::Stage::vertex || state.stage == gen::Stage::tess_evaluation;
  if (ends_with_handles && !is_vec4() && !options.target->has(isa::Feature::split_send) &&
      gen::payload_layout(*options.target, result, simd).registers +
              gen::UrbMessage::max_components <=
          payload_budget)
    result.start_register[0] += gen::UrbMessage::max_components;
  return result;
}

}  // namespace genslc::backend
