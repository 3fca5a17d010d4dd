// One backward walk decides each value's form from what its users demand, and then passes its own
// demands on to its operands.

#include "backend/gen/plan/value_forms.h"

#include "backend/gen/lower/passes.h"
#include "passes/analysis/address.h"
#include "passes/analysis/integer_range.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

// A tree of && and || is evaluated again wherever its flag was overwritten, so it must be small.
constexpr unsigned most_leaves_on_demand = 4;

bool folds_into_users(Inst inst) {
  switch (inst.op()) {
    case Op::fneg:
    case Op::fabs:
    case Op::ineg:
    case Op::iabs:
    case Op::inot:
    case Op::b2i:
    case Op::bitcast:
    case Op::u2u:
    case Op::vec: return true;
    default:
      return is_comparison(inst.op()) ||
             (extracts_byte_or_word(inst.op()) && inst.operand(1).is_constant());
  }
}

bool can_saturate(Inst inst, const Shader& shader) {
  if (inst.is(Op::load_input)) {
    return shader.stage() == Stage::fragment &&
           shader.interface.inputs[inst.index()].interpolation != Interpolation::flat;
  }
  using enum Op;
  return inst.has(uses_math_unit) ||
         is_one_of(inst.op(), fadd, fmul, ffma, flrp, fmin, fmax, ffloor, fceil, ftrunc,
                   fround_even, ffract, Op::select, i2f, u2f);
}

bool picks_resource(Inst inst, unsigned operand) {
  if (inst.is(Op::interpolate_at_sample)) return true;
  return names_resource(inst.op()) && inst.operand(0).type().is_scalar() &&
         operand <= (is_texture(inst.op()) ? sampler_element : 0);
}

bool is_narrow_message(Inst inst) { return inst.is(Op::tex_grad) || inst.has(names_image); }

// Whether the instruction can be emitted in pieces of the narrowest width.
bool can_split(Inst inst) {
  return inst.has(componentwise) && !inst.has(convergent) && !folds_into_users(inst) &&
         inst.type().bits == 32;
}

bool compares_with_zero(Inst inst) {
  const auto is_zero = [](Inst operand) {
    return operand.is(Op::constant, Type::f32) && operand.as_double() == 0;
  };
  return inst.has(compares_floats) && (is_zero(inst.operand(0)) || is_zero(inst.operand(1)));
}

bool needs_scalar(Inst inst) {
  for (unsigned i = 0; i < std::min(inst.operand_count(), 2U); ++i) {
    if (picks_resource(inst, i) && !inst.operand(i).is_literal()) return true;
  }
  return false;
}

class Chooser {
 public:
  Chooser(const Shader& shader, const Uses& uses, const Divergence& divergence, bool is_vec4)
      : is_vec4_(is_vec4),
        avoids_scalars_(is_vec4 && !contains(shader.code, needs_scalar)),
        shader_(shader),
        code_(shader.code),
        uses_(uses),
        divergence_(divergence),
        forms_(code_.size()),
        demands_(code_.size()),
        ranges_(code_, shader.interface.modes) {}

  PerValue<ValueForm> run() {
    for (uint32_t i = code_.size(); i-- > 0;) {
      const Inst inst = code_[Value{i}];
      if (!uses_.is_live(inst)) continue;
      decide(inst);
      pass_on_demands(inst);
    }
    choose_conditions();
    return std::move(forms_);
  }

 private:
  // What the users of a value need from it. `beyond_x` means that some user is not an x.
  struct Demand {
    bool as_scalar : 1 = false;
    bool in_every_lane : 1 = false;
    bool beyond_float_selects : 1 = false;
    bool saturated : 1 = false;
    bool beyond_blocks : 1 = false;  // A block load adds up its own address.
    bool beyond_narrow_messages : 1 = false;
    bool whole : 1 = false;  // Some user cannot be split into pieces.
  };

  // A uniform value takes one instruction either way. Computing it in every lane saves the copy
  // that would broadcast it into a payload.
  void decide(Inst inst) {
    const Demand demand = demands_[inst];
    ValueForm& form = forms_[inst];
    const bool is_better_wide = demand.in_every_lane && !demand.as_scalar &&
                                inst.has(componentwise) && !inst.type().is_bool();
    form.scalar = divergence_.is_uniform(inst) && !is_better_wide;
    if (avoids_scalars_) form.scalar &= inst.is(Op::load_constant) && inst.operand(1).is_literal();
    form.on_demand = folds_into_users(inst) || (inst.is(Op::iadd) && !demand.beyond_blocks);
    form.saturates = demand.saturated && uses_.count(inst) == 1 && can_saturate(inst, shader_);
    form.only_tested = !demand.beyond_float_selects && compares_with_zero(inst);
    if (inst.type().is_scalar() || inst.is_marked(volatile_access))
      form.components = (1 << inst.type().rows) - 1;
    form.reads_block = inst.is(Op::load_constant) && !is_indexed_push(shader_, inst) &&
                       (form.scalar || (is_vec4_ && !is_bytewise(inst))) && has_aligned_base(inst);
    form.may_be_pushed = form.scalar && !form.reads_block && is_at_constant_offset(inst);

    // Split into halves only when every user is a narrow send. The halves then need no copies into
    // the payloads, and any other user would need copies to join them.
    if (can_split(inst)) form.in_narrow_pieces = !demand.beyond_narrow_messages;
    if (inst.is(Op::extract) && is_narrow_message(inst.operand(0)) &&
        (!demand.beyond_narrow_messages || (!demand.whole && uses_.count(inst) == 1))) {
      forms_[inst.operand(0)].in_narrow_pieces |= 1 << inst.index();
    }
  }

  bool has_constant_surface(Inst load) const {
    return load.operand(0).is_literal() && !is_by_handle(shader_.resource(load));
  }

  // Drivers pad a uniform buffer to whole blocks, but not a storage buffer.
  bool is_at_constant_offset(Inst load) const {
    if (!load.is(Op::load_constant) || is_bytewise(load)) return false;
    const ResourceKind kind = shader_.resource(load).kind;
    return has_constant_surface(load) && load.operand(1).is_literal() &&
           kind != ResourceKind::storage_buffer && kind != ResourceKind::device_memory &&
           kind != ResourceKind::scratch;
  }

  // Drivers pad a uniform buffer to whole words, so an aligned word is all in bounds or all out.
  bool has_aligned_base(Inst load) {
    const Address address = Address::of(shader_, load);
    return address.base != Value::none && address.kind != ResourceKind::storage_buffer &&
           has_constant_surface(load) && (ranges_[address.base].zeros & 15) == 15;
  }

  void pass_on_demands(Inst inst) {
    if (inst.is(Op::exit) || inst.is(Op::repeat)) return demand_for_merges(inst);
    const ValueForm form = forms_[inst];
    const Demand own = demands_[inst];
    const bool is_message = accesses_urb(inst.op()) || names_resource(inst.op()) ||
                            inst.is(Op::store_output) || inst.is(Op::interpolate_at_offset);
    const bool is_scalar_load = (inst.is(Op::load_constant) || inst.is(Op::load)) && form.scalar;
    const bool is_alias = inst.is(Op::vec) || inst.is(Op::bitcast) || inst.is(Op::fsat);
    for (unsigned i = 0; i < inst.operand_count(); ++i) {
      const Inst operand = inst.operand(i);
      Demand& demand = demands_[operand];
      if (picks_resource(inst, i)) {
        demand.as_scalar = demand.beyond_float_selects = demand.beyond_blocks = true;
        continue;
      }
      if (is_scalar_load && !form.reads_block) forms_[operand].is_address = true;
      demand.as_scalar |= form.scalar && !inst.type().is_none() && !inst.is(Op::vec) &&
                          divergence_.is_uniform(operand);
      demand.in_every_lane |= (is_message && !is_scalar_load) || (is_alias && own.in_every_lane) ||
                              (inst.is(Op::param) && !form.scalar);
      demand.beyond_float_selects |= i != 0 || !inst.is(Op::select, Type::f32) || form.scalar;
      demand.saturated = inst.is(Op::fsat);
      demand.beyond_blocks |= !form.reads_block || Address::of(shader_, inst).base == operand;
      demand.beyond_narrow_messages |=
          is_alias ? own.beyond_narrow_messages : !is_narrow_message(inst);
      demand.whole |= !can_split(inst) || inst.is(Op::fsat);
      forms_[operand].components |=
          inst.is(Op::extract) ? 1 << inst.index() : (1 << operand.type().rows) - 1;
    }
  }

  void demand_for_merges(Inst jump) {
    const Region& region = code_[jump.region()];
    for_each_merge(code_, jump.is(Op::exit) ? region.end : region.begin, [&](Inst merge) {
      if (!uses_.is_live(merge)) return;
      Demand& demand = demands_[jump.operand(merge.detail())];
      demand.as_scalar |= divergence_.is_uniform(merge);
      demand.in_every_lane |= !divergence_.is_uniform(merge);
      demand.beyond_float_selects = demand.beyond_narrow_messages = demand.beyond_blocks =
          demand.whole = true;
    });
  }

  void choose_conditions() {
    PerValue<uint8_t> leaves(code_.size(), 1);
    for (Inst inst : code_) {
      if (inst.is(Op::inot)) leaves[inst] = leaves[inst.operand(0)];
      if (!inst.is(Op::iand, Type::boolean) && !inst.is(Op::ior, Type::boolean)) continue;
      const unsigned count = leaves[inst.operand(0)] + leaves[inst.operand(1)];
      forms_[inst].on_demand = count <= most_leaves_on_demand;
      if (forms_[inst].on_demand) leaves[inst] = count;
    }
  }

  bool is_vec4_;
  bool avoids_scalars_;  // Scalar instructions cannot be packed into vectors.
  const Shader& shader_;
  const Code& code_;
  const Uses& uses_;
  const Divergence& divergence_;
  PerValue<ValueForm> forms_;
  PerValue<Demand> demands_;
  IntegerRanges ranges_;
};

}  // namespace

ShaderFacts::ShaderFacts(const Shader& source, const isa::Target& target)
    : shader(source),
      is_vec4(target.has(isa::Feature::vec4_vertex_stages) && is_pre_rasterization(source.stage())),
      uses(source.code),
      divergence(divergence_on(target, source)),
      forms(Chooser(source, uses, divergence, is_vec4).run()) {}

}  // namespace genslc::backend
