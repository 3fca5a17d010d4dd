// Full loop unrolling. A loop with a known trip count becomes a block that holds copies of its
// body, and its other exits leave that block. Inner loops are unrolled first. The loops around them
// are considered when the pass runs again.

#include "passes/analysis/local_indices.h"
#include "passes/analysis/trip_count.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

struct Allowance {
  unsigned trips;
  unsigned instructions;
};

constexpr Allowance usual{32, 1024};
// Unrolling can turn a local array into registers, which is worth much more code.
constexpr Allowance for_local_arrays{256, 8192};

class Unroller final : public Rewriter {
 public:
  Unroller(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering),
        counted_locals_(find_counted_locals(shader)),
        bodies_(source_.region_count()) {
    for (Inst inst : source_) {
      if (inst.is(Op::end)) close(inst.region());
      if (uses().is_live(inst) && uses().region_of(inst) != RegionId::none) weigh(inst);
    }
  }

  bool has_work() const { return has_work_; }

 private:
  struct Body {
    unsigned size = 0;
    bool indexes_local = false;
    bool has_loop = false;
    bool has_unrolled_loop = false;
    std::optional<unsigned> trips;
  };

  void weigh(Inst inst) {
    Body& body = bodies_[uses().region_of(inst)];
    const bool is_free = inst.is(Op::vec) || inst.is(Op::extract) || inst.is(Op::fneg) ||
                         inst.is(Op::reset_local) || inst.has(structural);
    body.size += is_free ? 0 : 1;
    body.indexes_local |= (inst.is(Op::load_local) || inst.is(Op::store_local)) &&
                          !inst.operand(0).is_constant() && counted_locals_[inst.index()];
  }

  void close(RegionId id) {
    const Region& region = source_[id];
    Body& body = bodies_[id];
    const bool is_loop = region.kind == Op::loop && uses().is_live(region.begin);
    if (is_loop && !body.has_unrolled_loop) {
      const Allowance allowance = body.indexes_local ? for_local_arrays : usual;
      const unsigned affordable = std::max(allowance.instructions / (body.size + 1), 1U);
      const bool is_worthwhile = body.indexes_local || !body.has_loop;
      body.trips = count_trips(shader_, id, context(),
                               is_worthwhile ? std::min(allowance.trips, affordable) : 1);
      has_work_ |= body.trips.has_value();
    }
    if (region.parent == RegionId::none) return;
    Body& outer = bodies_[region.parent];
    outer.size += body.size;
    outer.indexes_local |= body.indexes_local;
    outer.has_loop |= is_loop || body.has_loop;
    outer.has_unrolled_loop |= body.trips || body.has_unrolled_loop;
  }

  void visit_region(Inst begin) override {
    const RegionId id = begin.region();
    if (!bodies_[id].trips) return Rewriter::visit_region(begin);
    next_values_ = first_values(begin);
    set_target(id, begin_block());
    for (unsigned trip = 0; trip <= *bodies_[id].trips && reachable(); ++trip) {
      bind_merges(begin, next_values_);
      copy_arm(next(begin));
    }
    if (reachable()) finish_as_loop(begin);
    end_region(id);
  }

  // The last test can fail to fold if the rules see more uses than they did when the trips were
  // counted. The remaining iterations then stay a loop.
  void finish_as_loop(Inst begin) {
    const RegionId id = begin.region();
    const RegionId block = target(id);
    bodies_[id].trips.reset();
    copy_loop(begin, next_values_);
    set_target(id, block);
    if (reachable()) exit_with(id, result_values(id));
  }

  void visit_repeat(Inst old) override {
    if (!bodies_[old.region()].trips) return Rewriter::visit_repeat(old);
    next_values_ = carried_values(old);
  }

  std::vector<bool> counted_locals_;
  PerRegion<Body> bodies_;
  std::vector<Value> next_values_;
  bool has_work_ = false;
};

}  // namespace

bool unroll_loops(Shader& shader, const Context& context) {
  if (!has_region(shader.code, Op::loop)) return false;
  Unroller unroller(shader, context);
  if (!unroller.has_work()) return false;
  shader.code = unroller.run();
  return true;
}

}  // namespace genslc::passes
