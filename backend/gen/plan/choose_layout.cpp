// The binding table has the render targets first, then the entries that the pipeline key fixes, and
// then the rest in the order of their first use.

#include "backend/gen/plan/choose_layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/layout/table_demand.h"
#include "backend/gen/plan/resources.h"
#include "backend/gen/plan/stage_plan.h"
#include "backend/gen/support/requirements.h"

namespace genslc::backend {
namespace {

using namespace ir;

// Without cross-thread constants each thread of a workgroup has its own copy of the push constants,
// and all of the copies must fit in the URB.
constexpr unsigned most_repeated_push_registers = 16;

// `plan` is for the layout without any push constants.
unsigned push_budget(const StagePlan& plan) {
  const Options& options = plan.options;
  const isa::Target& target = *options.target;
  const unsigned narrowest = target.registers.narrowest_simd();
  const unsigned simd =
      gen::writes_urb(plan.state.stage) ? narrowest : std::max(options.simd, 2 * narrowest);
  gen::LaunchState state = plan.state_for(simd);
  state.enable_width(target, simd);
  const unsigned taken = gen::payload_layout(target, state, simd).registers;
  const bool are_repeated =
      state.stage == gen::Stage::compute && !target.has(isa::Feature::cross_thread_constants);
  return std::min({are_repeated ? most_repeated_push_registers : target.limits.push_registers,
                   options.key.push_register_limit != 0 ? options.key.push_register_limit : ~0U,
                   payload_budget(target) - std::min(taken, payload_budget(target))});
}

// A compute thread's constants all come from one buffer that the driver writes.
bool can_push_buffers(const StagePlan& plan) {
  return plan.state.stage != gen::Stage::compute && !plan.options.key.robust_buffer_access &&
         plan.options.target->has(isa::Feature::pushed_buffers);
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
  // A second resource with the same descriptor gets entries of its own, after the driver's.
  for (Entry& place : std::span(table).subspan(first, resource.array_size)) {
    if (place == gap) place = entry;
    ++entry.element;
  }
}

class TableFiller {
 public:
  TableFiller(StageLayout& layout, const ShaderFacts& facts, const Options& options)
      : layout_(layout), facts_(facts), key_(options.key), target_(*options.target) {}

  void add_render_targets(unsigned count) {
    for (uint32_t i = 0; i < count; ++i)
      layout_.surfaces.push_back({Surface::Kind::render_target, i});
    if (count == 0) layout_.surfaces.push_back({Surface::Kind::null_target});
  }

  void add_driver_bindings() {
    const std::vector<Resource>& resources = facts_.shader.interface.resources;
    const size_t render_targets = layout_.surfaces.size();
    for (uint32_t i = 0; i < resources.size(); ++i) {
      const Resource& resource = resources[i];
      const DriverBinding* given = key_.binding_of(resource);
      if (given == nullptr) continue;
      if (resource.kind != ResourceKind::sampler) {
        if (static_cast<size_t>(given->first_surface) < render_targets)
          throw Error::invalid(
              fmt::format("the layout gives '{}' the entry of a render target", resource.name));
        reserve(layout_.surfaces, given->first_surface, {surface_kind_of(resource), i},
                {Surface::Kind::unused}, resource, target_.limits.binding_table_entries);
      }
      if (resource.kind == ResourceKind::sampler || resource.kind == ResourceKind::combined_sampler)
        reserve(layout_.samplers, given->first_sampler, {i}, {SamplerSlot::unused}, resource,
                sampler_table_size(target_));
    }
  }

  void add_used_resources() {
    for (Inst inst : facts_.shader.code) {
      if (!facts_.uses.is_live(inst)) continue;
      if (inst.is(Op::load_system) && inst.index() == uint32_t(SystemValue::workgroup_count))
        add_surfaces({{Surface::Kind::workgroup_count}}, inst.location());
      if (needs_surface(inst)) add_surfaces(surfaces_for(facts_.shader, inst), inst.location());
      if (needs_sampler(inst)) add_samplers(samplers_for(facts_.shader, inst), inst.location());
    }
  }

 private:
  bool needs_sampler(Inst inst) const {
    return takes_sampler(inst.op()) &&
           !facts_.shader.interface.resources[TextureDetail::unpack(inst.detail()).sampler].in_heap;
  }

  bool needs_surface(Inst inst) const {
    if (!names_resource(inst.op()) || facts_.shader.resource(inst).in_heap) return false;
    const ResourceKind kind = facts_.shader.resource(inst).kind;
    return kind != ResourceKind::shared && kind != ResourceKind::scratch &&
           kind != ResourceKind::device_memory && !is_wholly_pushed(inst);
  }

  bool is_wholly_pushed(Inst load) const {
    const ValueForm form = facts_.forms[load];
    if (!form.may_be_pushed) return false;
    for (unsigned i = 0; i < load.type().rows; ++i) {
      if ((form.components >> i & 1) != 0 &&
          !layout_.find_pushed(load.index(), load.operand(0).bits(),
                               load.operand(1).bits() + uint64_t{4} * i))
        return false;
    }
    return true;
  }

  void add_surfaces(TableRun<Surface> run, Location location) {
    add(layout_.surfaces, run, target_.limits.binding_table_entries, "buffers, textures and images",
        location);
  }

  void add_samplers(TableRun<SamplerSlot> run, Location location) {
    add(layout_.samplers, run, most_samplers, "samplers", location);
    if (layout_.samplers.size() > sampler_table_size(target_))
      require(target_, isa::Feature::many_samplers, "more than 16 samplers", location);
  }

  template <class Entry>
  void add(std::vector<Entry>& table, TableRun<Entry> run, size_t limit, std::string_view what,
           Location location) {
    if (layout_.find(run.first, run.count)) return;
    if (table.size() + run.count > limit)
      throw TableFull(
          Error::over_limit(fmt::format("the shader uses more than {} {}", limit, what), location));
    for (unsigned n = 0; n < run.count; ++n, ++run.first.element) table.push_back(run.first);
  }

  StageLayout& layout_;
  const ShaderFacts& facts_;
  const PipelineKey& key_;
  const isa::Target& target_;
};

}  // namespace

StageLayout choose_layout(const ShaderFacts& facts, const Options& options) {
  StageLayout layout{.varyings = {options.first_varying_slot}};
  if (facts.shader.stage() == Stage::vertex) layout.attributes = attributes_read(facts);

  // The stage's inputs decide how much room is left for push constants.
  const StagePlan unpushed(facts, options, layout);
  choose_push_constants(layout, facts, *options.target, push_budget(unpushed),
                        can_push_buffers(unpushed));

  TableFiller tables(layout, facts, options);
  if (facts.shader.stage() == Stage::fragment) tables.add_render_targets(unpushed.color_targets);
  tables.add_driver_bindings();
  tables.add_used_resources();
  return layout;
}

}  // namespace genslc::backend
