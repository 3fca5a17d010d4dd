// In SSA form each exit of a region gives a value for every variable that the region changes. Where
// there are many of both, their product would dwarf the code. So the region is cut into blocks with
// a few exits each, which carry only what their own block changes, and a flag skips the rest:
//
//   loop { a; if (p) exit; b; if (q) exit; ... }
//
//   loop { left = false
//          block { a; if (p) { left = true; exit block } }
//          block { if (left) exit block; b; if (q) { left = true; exit block } }
//          ...
//          if (left) exit }
//
// A region within it that holds many of the exits is cut up likewise, an arm at a time.

#include <algorithm>
#include <set>
#include <utility>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

constexpr size_t exits_in_a_block = 16;
// Exits may carry this many values for each instruction of their region.
constexpr size_t most_carried_per_instruction = 4;
// Each round takes one level of nested regions.
constexpr unsigned most_rounds = 4;

bool has_many_exits(const Region& region) { return region.exit_count > 2 * exits_in_a_block; }

class Gatherer final : public Rewriter {
 public:
  Gatherer(Shader& shader, const Context& context)
      : Rewriter(shader, context, no_rules),
        locals_(shader.locals),
        accesses_(locals_.size()),
        is_chosen_(source_.region_count()),
        last_use_(source_.size(), Value{0}) {
    for (Inst inst : source_) {
      for (Value operand : inst.operands()) last_use_[operand] = inst;
      if (!inst.is(Op::load_local) && !inst.is(Op::store_local)) continue;
      accesses_[inst.index()] = {std::min(accesses_[inst.index()].first, inst.value()), inst};
    }
    Value chosen_until{0};
    for (Inst inst : source_) {
      if (!begins_region(inst) || inst < chosen_until || !carries_too_much(inst.region())) continue;
      is_chosen_[inst.region()] = has_work_ = true;
      chosen_until = source_[inst.region()].end;
    }
  }

  bool has_work() const { return has_work_; }

 private:
  struct Accesses {
    Value first = Value::none;
    Value last = Value::none;
  };

  bool carries_too_much(RegionId id) const {
    const Region& region = source_[id];
    if (!has_many_exits(region) || !uses().is_live(region.begin)) return false;
    std::set<std::pair<uint32_t, Value>> variables;
    size_t scalars = 0;
    for (Value at = region.begin; at < region.end; at = next(at)) {
      const Inst inst = source_[at];
      // Exits that give values of their own are in SSA form already.
      if ((inst.is(Op::exit) || inst.is(Op::repeat)) && inst.operand_count() != 0) return false;
      if (!inst.is(Op::store_local) || !inst.operand(0).is_literal()) continue;
      const auto [first, last] = accesses_[inst.index()];
      const bool is_temporary = region.contains(first) && region.contains(last);
      if (!is_temporary && variables.emplace(inst.index(), inst.operand(0)).second)
        scalars += inst.operand(1).type().components();
    }
    const size_t size = to_index(region.end) - to_index(region.begin);
    return scalars * region.exit_count > most_carried_per_instruction * size;
  }

  // Up to `last`, which is included.
  size_t exits_between(Value first, Value last) const {
    const std::span<const Value> exits = uses().exits(goal_);
    return std::ranges::upper_bound(exits, first, std::greater()) -
           std::ranges::lower_bound(exits, last, std::greater());
  }

  Value last_of(Inst statement) const {
    return begins_region(statement) ? source_[statement.region()].end : statement;
  }

  uint32_t add_local(Type type) {
    locals_.push_back({type.column(), type.columns});
    return locals_.size() - 1;
  }

  void store(uint32_t local, Value value) {
    for (unsigned c = 0; c < locals_[local].length; ++c)
      emit(Op::store_local, Type::none, {i32(c), column(value, c)}, {local});
  }

  Value load(uint32_t local) {
    std::array<Value, max_rows> columns;
    for (unsigned c = 0; c < locals_[local].length; ++c)
      columns[c] = emit(Op::load_local, locals_[local].type, {i32(c)}, {local});
    return matrix(std::span(columns).first(locals_[local].length));
  }

  void leave_if_flagged(RegionId region) {
    if (!reachable()) return;
    begin_if(load(flag_));
    exit(region);
    end();
  }

  void visit_region(Inst begin) override {
    const RegionId id = begin.region();
    if (is_chosen_[id]) {
      goal_ = id;
      flag_ = add_local(Type::boolean);
      cut_region(begin);
      goal_ = RegionId::none;
    } else if (goal_ != RegionId::none && exits_between(begin, last_of(begin)) > exits_in_a_block) {
      cut_region(begin);
    } else {
      Rewriter::visit_region(begin);
    }
  }

  void visit_exit(Inst old) override {
    if (old.region() != goal_) return Rewriter::visit_exit(old);
    store(flag_, boolean(true));
    exit(way_out_);
  }

  void cut_region(Inst begin) {
    const RegionId id = begin.region();
    const Region& region = source_[id];
    set_target(id, begin.is(Op::if_)    ? begin_if(map(begin.operand(0)))
                   : begin.is(Op::loop) ? begin_loop()
                                        : begin_block());
    if (id == goal_) {
      way_out_ = target(id);
      store(flag_, boolean(false));
    }
    if (begin.is(Op::if_)) {
      cut_arm(begin, region.otherwise);
      begin_else();
    }
    cut_arm(begin.is(Op::if_) ? region.otherwise : begin, region.end);
    end();
  }

  void cut_arm(Value marker, Value arm_end) {
    const Inst jump = last_before(source_, arm_end);
    const Value stop = jump.is(Op::end) ? arm_end : jump;
    for (Value first = next(marker); first < stop && reachable();) {
      Value after = first;
      while (after < stop && exits_between(first, previous(after)) < exits_in_a_block)
        after = next(last_of(source_[after]));
      copy_as_block(first, after, first != next(marker));
      first = after;
    }
    leave_if_flagged(way_out_);
    copy_range(stop, arm_end);
  }

  // Values end with their block, so those that are used after it pass through locals.
  void copy_as_block(Value first, Value after, bool may_be_skipped) {
    std::vector<std::pair<Inst, uint32_t>> passed_on;
    for (Value at = first; at < after; at = next(last_of(source_[at]))) {
      const Inst inst = source_[at];
      if (inst.is_literal() || last_use_[at] < after || !uses().is_live(at)) continue;
      passed_on.emplace_back(inst, add_local(inst.type()));
      store(passed_on.back().second, undef(inst.type()));
    }
    const RegionId outer = std::exchange(way_out_, begin_block());
    if (may_be_skipped) leave_if_flagged(way_out_);
    copy_range(first, after);
    for (const auto& [inst, local] : passed_on) {
      if (reachable()) store(local, map(inst));
    }
    end();
    way_out_ = outer;
    for (const auto& [inst, local] : passed_on) bind(inst, load(local));
  }

  std::vector<Local>& locals_;
  std::vector<Accesses> accesses_;  // By local.
  PerRegion<bool> is_chosen_;
  PerValue<Value> last_use_;
  bool has_work_ = false;

  RegionId goal_ = RegionId::none;     // The chosen region that is being copied.
  RegionId way_out_ = RegionId::none;  // The new region that its exits now leave.
  uint32_t flag_ = 0;
};

bool gather_once(Shader& shader, const Context& context) {
  bool has_candidate = false;
  for (uint32_t i = 0; i < shader.code.region_count(); ++i)
    has_candidate |= has_many_exits(shader.code[RegionId{i}]);
  if (!has_candidate) return false;
  Gatherer gatherer(shader, context);
  if (!gatherer.has_work()) return false;
  shader.code = gatherer.run();
  return true;
}

}  // namespace

bool gather_exits(Shader& shader, const Context& context) {
  unsigned rounds = 0;
  while (rounds < most_rounds && gather_once(shader, context)) ++rounds;
  return rounds != 0;
}

}  // namespace genslc::passes
