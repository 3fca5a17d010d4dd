// Keeps SSA form linear in size. Each exit of a region carries a value for every variable that the
// region changes, so many exits and many variables together would be quadratic. This pass cuts such
// a region into blocks with a few exits each, which carry only what their own block changes. An
// exit stores its target in the local `goal`, and the later blocks are skipped when that is set:
//
//   l: loop { a; if (p) exit l; b; if (q) exit l; ... }
//
//   l: loop { block { a; if (p) { goal = l; exit block } }
//             block { if (goal) exit block; b; if (q) { goal = l; exit block } }
//             ...
//             if (goal) exit l }
//
// An inner region that holds many exits is cut up in the same way, one arm at a time.

#include <algorithm>
#include <set>
#include <utility>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

constexpr size_t exits_in_a_block = 16;
// A region is left alone if its exits carry at most this many values for each of its instructions.
constexpr size_t most_carried_per_instruction = 4;

bool has_many_exits(const Region& region) { return region.exit_count > 2 * exits_in_a_block; }

// Whether it is an exit from a loop or block, rather than the end of an arm of an `if`.
bool is_jump(Inst inst) { return inst.is(Op::exit) && inst.code()[inst.region()].kind != Op::if_; }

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
      if (is_jump(inst)) jumps_.push_back(inst);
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
      // Exits that carry values are in SSA form already.
      if ((inst.is(Op::exit) || inst.is(Op::repeat)) && inst.operand_count() != 0) return false;
      if (!inst.is(Op::store_local) || !inst.operand(0).is_literal()) continue;
      const auto [first, last] = accesses_[inst.index()];
      // A variable with a short live range is a temporary. Any other may have to be carried by the
      // loops and blocks that the exits cross.
      const bool is_temporary = region.contains(first) && region.contains(last) &&
                                jumps_between(first, last) <= exits_in_a_block;
      if (!is_temporary && variables.emplace(inst.index(), inst.operand(0)).second)
        scalars += inst.operand(1).type().components();
    }
    const size_t size = to_index(region.end) - to_index(region.begin);
    return scalars * region.exit_count > most_carried_per_instruction * size;
  }

  // Counts the exits from `first` up to, but not including, `after`.
  size_t jumps_between(Value first, Value after) const {
    return std::ranges::lower_bound(jumps_, after) - std::ranges::lower_bound(jumps_, first);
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

  Value code_of(RegionId old_region) { return i32(to_index(old_region) + 1); }

  void exit_if(Value condition, RegionId region) {
    if (!reachable()) return;
    begin_if(condition);
    exit(region);
    end();
  }

  void exit_if_under_way(RegionId region) { exit_if(ine(load(goal_), i32(0)), region); }

  void visit_region(Inst begin) override {
    const RegionId id = begin.region();
    if (is_chosen_[id]) return cut_chosen_region(begin);
    if (block_ == RegionId::none || jumps_between(begin, last_of(begin)) <= exits_in_a_block)
      return Rewriter::visit_region(begin);
    cut_region(begin);
    const Value goal = load(goal_);
    store(goal_, select(ieq(goal, code_of(id)), i32(0), goal));
    exit_if_under_way(block_);
  }

  void visit_exit(Inst old) override {
    if (block_ == RegionId::none || source_[old.region()].begin >= block_first_)
      return Rewriter::visit_exit(old);
    goals_.insert(old.region());
    store(goal_, code_of(old.region()));
    exit(block_);
  }

  void cut_chosen_region(Inst begin) {
    goal_ = add_local(Type::i32);
    store(goal_, i32(0));
    cut_region(begin);
    for (RegionId goal : std::exchange(goals_, {})) {
      if (goal < begin.region()) exit_if(ieq(load(goal_), code_of(goal)), target(goal));
    }
  }

  // After this, every exit from within the region arrives at its end, whatever its target.
  void cut_region(Inst begin) {
    const Region& region = source_[begin.region()];
    const RegionId copy = begin.is(Op::if_)    ? begin_if(map(begin.operand(0)))
                          : begin.is(Op::loop) ? begin_loop()
                                               : begin_block();
    set_target(begin.region(), copy);
    if (begin.is(Op::if_)) {
      cut_arm(begin, region.otherwise);
      begin_else();
    }
    cut_arm(begin.is(Op::if_) ? region.otherwise : begin, region.end);
    if (region.repeat != Value::none) {
      exit_if_under_way(copy);
      store(goal_, i32(0));  // It is zero already, but storing that saves a loop param.
      repeat();
    }
    end();
  }

  void cut_arm(Value marker, Value arm_end) {
    const Inst last = last_before(source_, arm_end);
    const bool ends_plainly = last.is(Op::repeat) || is_exit_from(last, source_[marker].region());
    const Value stop = ends_plainly ? last : arm_end;
    for (Value first = next(marker); first < stop && reachable();) {
      Value after = first;
      while (after < stop && jumps_between(first, after) < exits_in_a_block)
        after = next(last_of(source_[after]));
      copy_as_block(first, after, first != next(marker));
      first = after;
    }
  }

  // A value is visible only inside its block, so values that are used later are passed in locals.
  void copy_as_block(Value first, Value after, bool may_be_skipped) {
    std::vector<std::pair<Inst, uint32_t>> passed_on;
    for (Value at = first; at < after; at = next(last_of(source_[at]))) {
      const Inst inst = source_[at];
      if (inst.is_literal() || last_use_[at] < after || !uses().is_live(at)) continue;
      passed_on.emplace_back(inst, add_local(inst.type()));
      store(passed_on.back().second, undef(inst.type()));
    }
    const RegionId outer = std::exchange(block_, begin_block());
    const Value outer_first = std::exchange(block_first_, first);
    if (may_be_skipped) exit_if_under_way(block_);
    copy_range(first, after);
    for (const auto& [inst, local] : passed_on) {
      if (reachable()) store(local, map(inst));
    }
    end();
    block_ = outer;
    block_first_ = outer_first;
    for (const auto& [inst, local] : passed_on) bind(inst, load(local));
  }

  std::vector<Local>& locals_;
  std::vector<Accesses> accesses_;  // By local.
  PerRegion<bool> is_chosen_;
  PerValue<Value> last_use_;
  std::vector<Value> jumps_;
  bool has_work_ = false;

  // The index of the local that holds the target of an exit in progress, or else zero.
  uint32_t goal_ = 0;
  std::set<RegionId> goals_;
  RegionId block_ = RegionId::none;  // The new block that is being filled.
  Value block_first_ = Value::none;  // Where its code begins in the source.
};

}  // namespace

bool gather_exits(Shader& shader, const Context& context) {
  bool has_candidate = false;
  for (uint32_t i = 0; i < shader.code.region_count(); ++i)
    has_candidate |= has_many_exits(shader.code[RegionId{i}]);
  if (!has_candidate) return false;
  Gatherer gatherer(shader, context);
  if (!gatherer.has_work()) return false;
  shader.code = gatherer.run();
  return true;
}

}  // namespace genslc::passes
