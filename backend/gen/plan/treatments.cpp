#include "backend/gen/plan/stage_plan.h"
#include "passes/analysis/address.h"
#include "passes/analysis/integer_range.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace passes;

// A tree of conditions is evaluated again wherever its flag has been lost, so it must be small.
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
      return is_comparison(inst.op()) || (is_between(inst.op(), Op::extract_i8, Op::extract_u16) &&
                                          inst.operand(1).is_constant());
  }
}

bool can_saturate(Inst inst, const Shader& shader) {
  if (inst.is(Op::load_input)) {
    return shader.stage() == Stage::fragment &&
           shader.interface.inputs[inst.index()].interpolation != Interpolation::flat;
  }
  const Op op = inst.op();
  return is_between(op, Op::fadd, Op::flrp) || is_between(op, Op::fmin, Op::fcos) ||
         op == Op::select || op == Op::i2f || op == Op::u2f;
}

bool picks_resource(Inst inst, unsigned operand) {
  if (inst.is(Op::interpolate_at_sample)) return true;
  return is_between(inst.op(), Op::load_constant, Op::image_atomic) &&
         inst.operand(0).type().is_scalar() &&
         operand <= (is_texture(inst.op()) ? sampler_element : 0);
}

bool is_simd8_message(Inst inst) {
  return inst.is(Op::tex_grad) || is_between(inst.op(), Op::image_load, Op::image_atomic);
}

// Whether the instruction can be emitted for eight channels at a time.
bool can_split(Inst inst) {
  return inst.has(componentwise) && !inst.has(convergent) && !folds_into_users(inst) &&
         inst.type().bits == 32;
}

bool compares_with_zero(Inst inst) {
  const auto is_zero = [](Inst operand) {
    return operand.is(Op::constant, Type::f32) && operand.as_double() == 0;
  };
  return is_between(inst.op(), Op::flt, Op::fne) &&
         (is_zero(inst.operand(0)) || is_zero(inst.operand(1)));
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
        treatments_(code_.size()),
        demands_(code_.size()),
        ranges_(code_, shader.interface.modes) {}

  PerValue<Treatment> run() {
    for (uint32_t i = code_.size(); i-- > 0;) {
      const Inst inst = code_[Value{i}];
      if (!uses_.is_live(inst)) continue;
      decide(inst);
      pass_on_demands(inst);
    }
    choose_conditions();
    return std::move(treatments_);
  }

 private:
  struct Demand {
    bool as_scalar : 1 = false;
    bool in_every_channel : 1 = false;
    bool beyond_float_selects : 1 = false;
    bool saturated : 1 = false;
    bool beyond_blocks : 1 = false;  // Not only as the sum that a block load makes for itself.
    bool beyond_simd8_messages : 1 = false;
    bool whole : 1 = false;  // By something that cannot be split.
  };

  // A uniform value costs the same at any width, and the full width saves a copy into a message.
  void decide(Inst inst) {
    const Demand demand = demands_[inst];
    Treatment& treatment = treatments_[inst];
    const bool is_better_wide = demand.in_every_channel && !demand.as_scalar &&
                                inst.has(componentwise) && !inst.type().is_bool();
    treatment.scalar = divergence_.is_uniform(inst) && !is_better_wide;
    if (avoids_scalars_)
      treatment.scalar &= inst.is(Op::load_constant) && inst.operand(1).is_literal();
    treatment.on_demand = folds_into_users(inst) || (inst.is(Op::iadd) && !demand.beyond_blocks);
    treatment.saturates = demand.saturated && uses_.count(inst) == 1 && can_saturate(inst, shader_);
    treatment.only_tested = !demand.beyond_float_selects && compares_with_zero(inst);
    if (inst.type().is_scalar() || inst.is_marked(volatile_access))
      treatment.components = (1 << inst.type().rows) - 1;
    treatment.reads_block = inst.is(Op::load_constant) &&
                            (treatment.scalar || (is_vec4_ && !is_bytewise(inst))) &&
                            has_aligned_base(inst);

    // Two half-width instructions beat one and two copies, but not two and two copies.
    if (can_split(inst)) treatment.in_eights = !demand.beyond_simd8_messages;
    if (inst.is(Op::extract) && is_simd8_message(inst.operand(0)) &&
        (!demand.beyond_simd8_messages || (!demand.whole && uses_.count(inst) == 1))) {
      treatments_[inst.operand(0)].in_eights |= 1 << inst.index();
    }
  }

  // Drivers pad a uniform buffer to whole words, so an aligned word is all in bounds or all out.
  bool has_aligned_base(Inst load) {
    const Address address = Address::of(shader_, load);
    return address.base != Value::none && address.kind != ResourceKind::storage_buffer &&
           load.operand(0).is_literal() && (ranges_[address.base].zeros & 15) == 15;
  }

  void pass_on_demands(Inst inst) {
    if (inst.is(Op::exit) || inst.is(Op::repeat)) return demand_for_merges(inst);
    const Treatment treatment = treatments_[inst];
    const Demand own = demands_[inst];
    const bool is_message = is_between(inst.op(), Op::read_entry, Op::image_atomic) ||
                            inst.is(Op::store_output) || inst.is(Op::interpolate_at_offset);
    const bool is_scalar_load =
        (inst.is(Op::load_constant) || inst.is(Op::load)) && treatment.scalar;
    const bool is_alias = inst.is(Op::vec) || inst.is(Op::bitcast) || inst.is(Op::fsat);
    for (unsigned i = 0; i < inst.operand_count(); ++i) {
      const Inst operand = inst.operand(i);
      Demand& demand = demands_[operand];
      if (picks_resource(inst, i)) {
        demand.as_scalar = demand.beyond_float_selects = demand.beyond_blocks = true;
        continue;
      }
      if (is_scalar_load && !treatment.reads_block) treatments_[operand].is_address = true;
      demand.as_scalar |= treatment.scalar && !inst.type().is_none() && !inst.is(Op::vec) &&
                          divergence_.is_uniform(operand);
      demand.in_every_channel |= (is_message && !is_scalar_load) ||
                                 (is_alias && own.in_every_channel) ||
                                 (inst.is(Op::param) && !treatment.scalar);
      demand.beyond_float_selects |= i != 0 || !inst.is(Op::select, Type::f32) || treatment.scalar;
      demand.saturated = inst.is(Op::fsat);
      demand.beyond_blocks |= !treatment.reads_block || Address::of(shader_, inst).base == operand;
      demand.beyond_simd8_messages |=
          is_alias ? own.beyond_simd8_messages : !is_simd8_message(inst);
      demand.whole |= !can_split(inst) || inst.is(Op::fsat);
      treatments_[operand].components |=
          inst.is(Op::extract) ? 1 << inst.index() : (1 << operand.type().rows) - 1;
    }
  }

  void demand_for_merges(Inst jump) {
    const Region& region = code_[jump.region()];
    for_each_merge(code_, jump.is(Op::exit) ? region.end : region.begin, [&](Inst merge) {
      if (!uses_.is_live(merge)) return;
      Demand& demand = demands_[jump.operand(merge.detail())];
      demand.as_scalar |= divergence_.is_uniform(merge);
      demand.in_every_channel |= !divergence_.is_uniform(merge);
      demand.beyond_float_selects = demand.beyond_simd8_messages = demand.beyond_blocks =
          demand.whole = true;
    });
  }

  void choose_conditions() {
    PerValue<uint8_t> leaves(code_.size(), 1);
    for (Inst inst : code_) {
      if (inst.is(Op::inot)) leaves[inst] = leaves[inst.operand(0)];
      if (!inst.is(Op::iand, Type::boolean) && !inst.is(Op::ior, Type::boolean)) continue;
      const unsigned count = leaves[inst.operand(0)] + leaves[inst.operand(1)];
      treatments_[inst].on_demand = count <= most_leaves_on_demand;
      if (treatments_[inst].on_demand) leaves[inst] = count;
    }
  }

  bool is_vec4_;
  bool avoids_scalars_;  // Scalar instructions cannot be packed into vectors.
  const Shader& shader_;
  const Code& code_;
  const Uses& uses_;
  const Divergence& divergence_;
  PerValue<Treatment> treatments_;
  PerValue<Demand> demands_;
  IntegerRanges ranges_;
};

}  // namespace

PerValue<Treatment> choose_treatments(const Shader& shader, const Uses& uses,
                                      const Divergence& divergence, bool is_vec4) {
  return Chooser(shader, uses, divergence, is_vec4).run();
}

}  // namespace genslc::backend
