// Loop rotation. If a loop is certain to pass its opening test on the first iteration, the test can
// move to the end of the body, where it reads the next iteration's values. There the test and the
// backward jump become one instruction.

#include "passes/analysis/trip_count.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

// Instructions that both the test and the body use are duplicated, so their number is limited.
constexpr unsigned longest_header = 6;

class Rotator final : public Rewriter {
 public:
  Rotator(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering), test_of_(source_.region_count(), Value::none) {
    for (uint32_t i = 0; i < source_.region_count(); ++i) {
      const Region& region = source_[RegionId{i}];
      if (region.repeat != Value::none && uses().is_live(region.begin)) plan(RegionId{i});
    }
  }

  bool has_work() const { return has_work_; }

 private:
  void plan(RegionId loop) {
    Inst branch = first_after(source_, source_[loop].begin);
    for (unsigned length = 0; branch.has(pure) && length < longest_header;
         branch = source_[next(branch)]) {
      length += uses().is_live(branch) && !branch.is_literal() ? 1 : 0;
    }
    if (!branch.is(Op::if_)) return;
    const Region& arms = source_[branch.region()];
    const bool leaves_if = is_exit_from(first_after(source_, arms.begin), loop);
    const Inst leaving = first_after(source_, leaves_if ? arms.begin : arms.otherwise);
    const Inst staying = first_after(source_, leaves_if ? arms.otherwise : arms.begin);
    if (!is_exit_from(leaving, loop) || !is_exit_from(staying, branch.region()) ||
        staying.operand_count() != 0)
      return;
    if (!is_sure_to_enter(shader_, loop, {branch, leaves_if}, context())) return;
    test_of_[loop] = branch;
    has_work_ = true;
  }

  void visit_region(Inst begin) override {
    const RegionId around = uses().region_of(begin);
    if (around == RegionId::none || test_of_[around] != begin) Rewriter::visit_region(begin);
  }

  void visit_repeat(Inst old) override {
    const Value test = test_of_[old.region()];
    const std::vector<Value> scalars = repeated_scalars(old);
    if (test != Value::none) {
      const Value begin = source_[old.region()].begin;
      bind_merges(begin, carried_values(old));
      for (Value at = next(begin); at < test; at = next(at)) {
        if (source_[at].has(pure) && !source_[at].is_literal() && uses().is_live(at))
          copy_instruction(source_[at]);
      }
      Rewriter::visit_region(source_[test]);
    }
    repeat(scalars);
  }

  PerRegion<Value> test_of_;
  bool has_work_ = false;
};

}  // namespace

bool rotate_loops(Shader& shader, const Context& context) {
  if (!has_region(shader.code, Op::loop)) return false;
  Rotator rotator(shader, context);
  if (!rotator.has_work()) return false;
  shader.code = rotator.run();
  return true;
}

}  // namespace genslc::passes
