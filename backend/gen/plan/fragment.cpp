#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/plan/stage_plan.h"
#include "backend/gen/support/requirements.h"
#include "ir/fields.h"

namespace genslc::backend {
namespace {

using namespace ir;

constexpr unsigned most_color_targets = 8;
// Inputs that the fixed pipeline generates get slot numbers past any real one.
constexpr unsigned point_coord_slot = 254;
constexpr unsigned primitive_id_slot = 255;

// The fixed pipeline generates gl_PrimitiveID unless a geometry shader writes it.
bool is_generated_primitive_id(const Varying& input) {
  return input.builtin == Builtin::primitive_id && input.places[0] == unassigned;
}

unsigned place_of(const Varying& input, unsigned component, const StagePlan& plan) {
  if (input.builtin == Builtin::point_coord) return 4 * point_coord_slot + component;
  if (is_generated_primitive_id(input)) return 4 * primitive_id_slot;
  const std::optional<unsigned> place = plan.urb.in_vertex(input, component);
  if (!place) throw Error::unsupported(fmt::format("the fragment input '{}'", input.name));
  if (input.builtin == Builtin::none && *place / 4 >= plan.urb.most_vertex_slots()) {
    throw Error::over_limit(fmt::format("the location of '{}' is too high", input.name));
  }
  return *place;
}

// The setup unit can take each of 16 attributes from any slot of a vertex. With more than 16, the
// attributes must be all the slots in order.
class AttributeOrder {
 public:
  AttributeOrder(std::vector<unsigned> slots, gen::FragmentState& state)
      : slots_(std::move(slots)) {
    std::ranges::sort(slots_);
    slots_.erase(std::unique(slots_.begin(), slots_.end()), slots_.end());
    const auto generated = std::ranges::lower_bound(slots_, point_coord_slot);
    if (generated != slots_.begin()) {
      first_slot_ = slots_.front() & ~1U;
      state.read_offset = first_slot_ / 2;
      state.read_length = (generated[-1] - first_slot_) / 2 + 1;
    }
    if (slots_.size() > state.sources.size()) {
      std::vector<unsigned> all(generated[-1] + 1 - first_slot_);
      for (unsigned i = 0; i < all.size(); ++i) all[i] = first_slot_ + i;
      all.insert(all.end(), generated, slots_.end());
      slots_ = std::move(all);
    }
    state.attribute_count = slots_.size();
  }

  unsigned first_slot() const { return first_slot_; }
  unsigned attribute_of(unsigned slot) const {
    return std::ranges::lower_bound(slots_, slot) - slots_.begin();
  }

 private:
  std::vector<unsigned> slots_;
  unsigned first_slot_ = 0;
};

void plan_attributes(StagePlan& plan, std::span<const Value> loads) {
  const Shader& shader = plan.shader;
  gen::FragmentState& state = plan.state.fragment;
  const isa::Target& target = *plan.options.target;
  // The fixed pipeline takes its depths from the first attribute that a setup kernel writes.
  const bool has_setup = target.has(isa::Feature::setup_kernel);
  std::vector<unsigned> slots;
  if (has_setup) slots.push_back(gen::vue::position_slot_of(target));
  state.linear_mask = has_setup ? 1 : 0;
  for (Value load : loads) {
    const Inst inst = shader.code[load];
    const Varying& input = shader.interface.inputs[inst.index()];
    if (input.builtin == Builtin::viewport || input.builtin == Builtin::primitive_id)
      require(target, isa::Feature::geometry_stage, input.name, inst.location());
    slots.push_back(place_of(input, inst.detail(), plan) / 4);
    if (input.two_sided) slots.push_back(slots.back() + 1);
  }
  const AttributeOrder order(std::move(slots), state);
  const unsigned limit = plan.options.target->limits.fragment_attributes;
  if (state.attribute_count > limit || 2U * state.read_length > limit) {
    throw Error::over_limit(fmt::format("the inputs span more than {} locations", limit));
  }

  for (Value load : loads) {
    const Inst inst = shader.code[load];
    const Varying& input = shader.interface.inputs[inst.index()];
    const unsigned place = place_of(input, inst.detail(), plan);
    const unsigned attribute = order.attribute_of(place / 4);
    plan.inputs.places[inst.index()][inst.detail()] = 4 * attribute + place % 4;
    if (input.interpolation == Interpolation::flat) {
      state.flat_mask |= 1U << attribute;
    } else if (has_setup) {
      plan.inputs.reads_planes = true;
      if (input.interpolation == Interpolation::noperspective) state.linear_mask |= 1U << attribute;
    } else {
      const gen::Barycentric mode = barycentric_of(input);
      state.barycentric_modes |= 1 << static_cast<unsigned>(mode);
      if (is_centroid(mode) && target.has(isa::Erratum::unlit_centroid))
        state.barycentric_modes |= 1 << (static_cast<unsigned>(mode) - 1);
      state.uses_pixel_interpolator |= !inst.is(Op::load_input);
    }

    if (input.builtin == Builtin::point_coord) {
      state.point_coordinate_mask |= 1U << attribute;
      if (attribute < state.sources.size()) state.sources[attribute].slot = 0;
    } else if (is_generated_primitive_id(input)) {
      if (attribute >= state.sources.size())
        throw Error::unsupported("gl_PrimitiveID beside 16 other inputs", inst.location());
      state.sources[attribute] = {.constant = gen::AttributeSource::Constant::primitive_id};
    } else if (attribute < state.sources.size()) {
      state.sources[attribute] = {static_cast<uint8_t>(place / 4 - order.first_slot()),
                                  input.two_sided};
    }
  }
}

void limit_width(StagePlan& plan, unsigned simd, std::string_view reason, Location location = {}) {
  if (simd >= plan.widest_simd) return;
  plan.widest_simd = simd;
  plan.why_no_wider = reason;
  plan.where_no_wider = location;
}

void plan_outputs(StagePlan& plan) {
  const isa::Target& target = *plan.options.target;
  constexpr gen::ComputedDepth depth_modes[] = {
      gen::ComputedDepth::any, gen::ComputedDepth::greater_equal, gen::ComputedDepth::less_equal,
      gen::ComputedDepth::any};
  const Interface& interface = plan.shader.interface;
  for (Value value : plan.output_stores) {
    const Inst store = plan.shader.code[value];
    const Varying& output = interface.outputs[store.index()];
    switch (output.builtin) {
      case Builtin::none:
        plan.color_targets = std::max<unsigned>(plan.color_targets, output.location + 1);
        if (output.blend_index == 0) break;
        require(target, isa::Feature::dual_source_blending, "dual-source blending",
                store.location());
        limit_width(plan, target.has(isa::Feature::simd16_dual_source) ? 16 : 8,
                    "dual-source blending allows no wider thread", store.location());
        break;
      case Builtin::frag_color: plan.color_targets = std::max(plan.color_targets, 1U); break;
      case Builtin::frag_depth:
        if (interface.modes.early_fragment_tests) break;
        plan.state.fragment.computed_depth =
            depth_modes[target.has(isa::Feature::conservative_depth)
                            ? static_cast<size_t>(interface.modes.depth_layout)
                            : 0];
        if (target.has(isa::Erratum::wide_depth_output))
          limit_width(plan, 8, "depth output has only a SIMD8 form", store.location());
        break;
      case Builtin::frag_stencil:
        if (interface.modes.early_fragment_tests) break;
        require(target, isa::Feature::stencil_output, "stencil output", store.location());
        plan.state.fragment.writes_stencil = true;
        limit_width(plan, 8, "stencil output has only a SIMD8 form", store.location());
        break;
      case Builtin::sample_mask:
        require(target, isa::Feature::multisampling, "gl_SampleMask", store.location());
        plan.state.fragment.writes_sample_mask = true;
        break;
      default:
        throw Error::unsupported(fmt::format("the fragment output '{}'", output.name),
                                 store.location());
    }
  }
  if (plan.options.key.color_targets != 0) plan.color_targets = plan.options.key.color_targets;
  if (plan.color_targets > most_color_targets)
    throw Error::over_limit("more than 8 colour targets");
}

}  // namespace

gen::Barycentric barycentric_of(const Varying& input) {
  const auto first = input.interpolation == Interpolation::noperspective
                         ? gen::Barycentric::linear_pixel
                         : gen::Barycentric::perspective_pixel;
  return static_cast<gen::Barycentric>(static_cast<unsigned>(first) +
                                       static_cast<unsigned>(input.sampling));
}

void plan_fragment(StagePlan& plan) {
  plan.state.stage = gen::Stage::fragment;
  gen::FragmentState& state = plan.state.fragment;
  state.early_tests = plan.shader.interface.modes.early_fragment_tests;
  state.per_sample = plan.shader.interface.modes.per_sample;
  plan.tracks_live_pixels = plan.state.writes_memory;
  const isa::Target& target = *plan.options.target;
  const PipelineKey& key = plan.options.key;
  if (state.per_sample) require(target, isa::Feature::multisampling, "shading each sample");
  if (key.alpha_to_coverage) require(target, isa::Feature::multisampling, "alpha to coverage");
  if (target.has(isa::Feature::setup_kernel)) state.depth_stencil = key.depth_stencil;
  if (!target.has(isa::Feature::simd32_pixels))
    limit_width(plan, 16, "the hardware has no SIMD32 pixel threads");
  if (state.per_sample && !target.has(isa::Feature::simd32_per_sample))
    limit_width(plan, 16, "shading each sample has no SIMD32 form");

  state.coarse = plan.shader.interface.modes.coarse;
  if (state.coarse) limit_width(plan, 16, "coarse pixels have no SIMD32 form");
  std::vector<Value> loads;
  for (Inst inst : plan.shader.code) {
    if (!plan.uses.is_live(inst)) continue;
    if (reads_input(inst.op())) loads.push_back(inst);
    if (inst.is(Op::load_target)) {
      plan.color_targets = std::max(plan.color_targets, inst.index() + 1);
      limit_width(plan, 16, "a SIMD32 thread cannot read its render targets", inst.location());
    }
    state.kills_pixels |= inst.is(Op::demote) || inst.is(Op::terminate);
    plan.tracks_live_pixels |= state.kills_pixels || inst.is(Op::is_helper);
    if (!target.has(isa::Feature::simd32_branches) &&
        (plan.tracks_live_pixels || passes::begins_region(inst)))
      limit_width(plan, 16, "a SIMD32 thread cannot branch, discard or tell helpers apart",
                  inst.location());
    if (!inst.is(Op::load_system)) continue;
    const auto value = static_cast<SystemValue>(inst.index());
    // Which samples the upper lanes have would depend on how many a pixel has.
    if (value == SystemValue::sample_id && !target.has(isa::Feature::sample_ids))
      limit_width(plan, 16, "a SIMD32 thread is not told gl_SampleID", inst.location());
    plan.inputs.reads_planes |= is_inverse_w(inst);
    state.uses_depth |= value == SystemValue::frag_coord && !is_inverse_w(inst);
    state.uses_depth_plane |= value == SystemValue::depth_plane;
    state.uses_w |= value == SystemValue::clip_w;
    state.uses_coverage |= value == SystemValue::sample_mask_in;
    state.uses_sample_offsets |= value == SystemValue::sample_position;
  }
  state.post_depth_coverage =
      state.uses_coverage && plan.shader.interface.modes.post_depth_coverage;
  plan_attributes(plan, loads);
  plan_outputs(plan);
}

}  // namespace genslc::backend
