// Code motion: hoists loop invariants, and sinks other values towards their users. Each moved
// instruction gets an anchor and is emitted just before it. The anchor is the loop for an
// invariant, and otherwise the first user. The scheduler falls back on the resulting order when
// registers are short, so a value is sunk only if that cannot increase register pressure.

#include <algorithm>
#include <utility>

#include "passes/analysis/divergence.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

// Each hoisted divergent value occupies a register throughout its loop.
constexpr unsigned divergent_invariants_per_loop = 12;

bool is_movable(Inst inst) {
  if (inst.is(Op::load_constant))
    return inst.operand(0).is_constant() && inst.operand(1).is_constant();
  if (inst.is(Op::buffer_size)) return true;
  return works_in_registers(inst.op()) && !inst.has(convergent) && !inst.is_literal();
}

class Mover final : public Rewriter {
 public:
  Mover(const Shader& shader, const Context& context)
      : Rewriter(shader, context, no_rules), divergence_(shader), plans_(source_.size()) {
    for (Inst inst : source_) plans_[inst].position = inst;
    if (has_region(source_, Op::loop)) hoist();
    sink();
  }

 private:
  struct Plan {
    Value position;  // The anchor, or the instruction itself.
    Value first_use = Value::none;
    Value last_use = Value{0};
    // A linked list of the instructions that are anchored here, in their original order.
    Value first_anchored = Value::none;
    Value next_anchored = Value::none;
  };

  void hoist() {
    PerRegion<unsigned> divergent_count(source_.region_count());
    for (Inst inst : source_) {
      if (!uses().is_live(inst) || !is_movable(inst)) continue;
      for (RegionId id = uses().region_of(inst); id != RegionId::none; id = source_[id].parent) {
        const Region& loop = source_[id];
        const auto is_outside = [&](Value v) {
          return source_[v].is_literal() || plans_[v].position <= loop.begin;
        };
        if (loop.kind != Op::loop || !std::ranges::all_of(inst.operands(), is_outside)) break;
        if (!divergence_.is_uniform(inst) && ++divergent_count[id] > divergent_invariants_per_loop)
          break;
        plans_[inst].position = loop.begin;
      }
    }
  }

  void sink() {
    for (uint32_t i = source_.size(); i-- > 0;) {
      const Inst inst = source_[Value{i}];
      if (!uses().is_live(inst)) continue;
      Plan& plan = plans_[inst];
      if (is_movable(inst) && sinks_without_pressure(inst)) plan.position = latest_position(plan);
      if (plan.position != inst)
        plan.next_anchored = std::exchange(plans_[plan.position].first_anchored, inst);
      const Value user = position_as_user(inst);
      for (Value operand : inst.operands()) {
        plans_[operand].first_use = std::min(plans_[operand].first_use, user);
        plans_[operand].last_use = std::max(plans_[operand].last_use, user);
      }
    }
  }

  // Nothing may be placed between a `loop` and its params, or between a test at the end of a loop
  // and the `repeat`.
  Value position_as_user(Inst inst) const {
    if (inst.is(Op::param)) return source_[inst.region()].begin;
    if (!inst.is(Op::repeat)) return plans_[inst].position;
    const Inst last = last_before(source_, inst);
    return last.is(Op::end) && uses().is_live(source_[last.region()].begin)
               ? source_[last.region()].begin
               : inst;
  }

  bool sinks_without_pressure(Inst inst) const {
    // A `vec` costs nothing in a back end, and must not keep its components from sinking.
    if (inst.is(Op::vec)) return true;
    const auto is_divergent = [&](Value operand) { return !divergence_.is_uniform(operand); };
    return std::ranges::count_if(inst.operands(), is_divergent) <= 1;
  }

  // The anchor is in the innermost arm that contains every use, but is not inside any further loop.
  Value latest_position(const Plan& plan) const {
    const RegionId home = uses().region_of(plan.position);
    Value anchor = plan.first_use;
    for (RegionId id = uses().region_of(anchor); id != home; id = source_[id].parent) {
      const Region& region = source_[id];
      const Value arm_end =
          plan.first_use < region.otherwise ? std::min(region.otherwise, region.end) : region.end;
      if (region.kind == Op::loop || plan.last_use > arm_end) anchor = region.begin;
    }
    return anchor;
  }

  void before(Inst anchor) override {
    for (Value anchored = plans_[anchor].first_anchored; anchored != Value::none;
         anchored = plans_[anchored].next_anchored) {
      const Inst inst = source_[anchored];
      set_location(inst.location());
      set_exact(inst.exact());
      bind(inst, copy(inst));
    }
  }

  Value visit(Inst inst) override {
    return plans_[inst].position == inst ? copy(inst) : mapped(inst);
  }

  Divergence divergence_;
  PerValue<Plan> plans_;
};

}  // namespace

bool move_code(Shader& shader, const Context& context) {
  shader.code = Mover(shader, context).run();
  return true;
}

}  // namespace genslc::passes
