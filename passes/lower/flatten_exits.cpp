// Removes exits that leave several loops or blocks at once. The hardware can break out of only one
// loop at a time, and a block is compiled as a loop that runs once. So such an exit stores its
// values and a flag for its target in locals, and leaves only the innermost region. After each
// region that it would have crossed, a test of the flag exits the next one.

#include <algorithm>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

class Flattener final : public Rewriter {
 public:
  Flattener(Shader& shader, const Context& context)
      : Rewriter(shader, context, no_rules),
        locals_(shader.locals),
        crossed_for_(source_.region_count()),
        first_local_(source_.region_count(), no_local) {
    for (Inst inst : source_) {
      if (inst.is(Op::exit) && uses().is_live(inst)) plan(inst);
    }
  }

  bool has_work() const { return has_work_; }

 private:
  static constexpr uint32_t no_local = ~0U;

  RegionId breakable(RegionId id) const {
    while (source_[id].kind == Op::if_) id = source_[id].parent;
    return id;
  }

  void plan(Inst exit) {
    const RegionId goal = exit.region();
    if (source_[goal].kind == Op::if_) return;
    for (RegionId id = breakable(uses().region_of(exit)); id != goal;
         id = breakable(source_[id].parent)) {
      if (std::ranges::find(crossed_for_[id], goal) == crossed_for_[id].end())
        crossed_for_[id].push_back(goal);
      if (first_local_[goal] != no_local) continue;
      // The first local is the flag, and there is one more for each result.
      has_work_ = true;
      first_local_[goal] = locals_.size();
      locals_.push_back({Type::boolean});
      for_each_result(goal, [&](Inst result) { locals_.push_back({result.type()}); });
    }
  }

  void for_each_result(RegionId id, auto&& visit) const {
    for_each_merge(source_, source_[id].end, [&](Inst result) {
      if (uses().is_live(result)) visit(result);
    });
  }

  void store(uint32_t local, Value value) {
    emit(Op::store_local, Type::none, {i32(0), value}, {local});
  }
  Value load(uint32_t local) {
    return emit(Op::load_local, locals_[local].type, {i32(0)}, {local});
  }

  void visit_region(Inst begin) override {
    const RegionId id = begin.region();
    if (first_local_[id] != no_local) store(first_local_[id], boolean(false));
    if (crossed_for_[id].empty()) return Rewriter::visit_region(begin);
    if (source_[id].repeat != Value::none) {
      copy_loop(begin, first_values(begin));
    } else {
      bind_merges(begin, first_values(begin));
      set_target(id, begin_block());
      copy_arm(next(begin));
      end_region(id);
    }
    for (RegionId goal : crossed_for_[id]) {
      if (!reachable()) return;
      const bool is_certain = source_[id].exit_count == 0 && goal == crossed_for_[id].back();
      if (!is_certain) begin_if(load(first_local_[goal]));
      go_towards(goal, breakable(source_[id].parent));
      if (!is_certain) end();
    }
  }

  void visit_exit(Inst old) override {
    const RegionId goal = old.region();
    if (source_[goal].kind == Op::if_ || breakable(uses().region_of(old)) == goal)
      return Rewriter::visit_exit(old);
    uint32_t local = first_local_[goal];
    store(local, boolean(true));
    for (Value value : carried_values(old)) store(++local, value);
    go_towards(goal, breakable(uses().region_of(old)));
  }

  void go_towards(RegionId goal, RegionId innermost) {
    std::vector<Value> values;
    uint32_t local = first_local_[goal];
    for_each_result(innermost, [&](Inst result) {
      values.push_back(innermost == goal ? load(++local) : undef(result.type()));
    });
    exit_with(innermost, values);
  }

  std::vector<Local>& locals_;
  PerRegion<std::vector<RegionId>> crossed_for_;
  PerRegion<uint32_t> first_local_;
  bool has_work_ = false;
};

}  // namespace

bool flatten_exits(Shader& shader, const Context& context) {
  if (!has_region(shader.code, Op::loop) && !has_region(shader.code, Op::block)) return false;
  Flattener flattener(shader, context);
  if (!flattener.has_work()) return false;
  shader.code = flattener.run();
  promote_locals(shader, context);
  return true;
}

}  // namespace genslc::passes
