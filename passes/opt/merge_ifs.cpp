// Merges consecutive ifs that have the same condition. Unrolling a loop around an invariant branch
// produces such a sequence. The merged `if` needs one branch, and its parts can share values.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

class IfMerger final : public Rewriter {
 public:
  IfMerger(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering),
        follower_(source_.region_count(), RegionId::none),
        is_follower_(source_.region_count()) {
    for (uint32_t i = 0; i < source_.region_count(); ++i) {
      const RegionId id{i};
      if (!rejoins(id)) continue;
      Value at = next(source_[id].end);
      while (at < source_.end_value() && is_nothing(source_[at])) at = next(at);
      if (at == source_.end_value() || !source_[at].is(Op::if_) || !rejoins(source_[at].region()))
        continue;
      if (source_[at].operands()[0] != source_[source_[id].begin].operands()[0]) continue;
      follower_[id] = source_[at].region();
      is_follower_[follower_[id]] = has_work_ = true;
    }
  }

  bool has_work() const { return has_work_; }

 private:
  bool rejoins(RegionId id) const {
    return source_[id].kind == Op::if_ && source_[id].exit_count == 2 &&
           uses().is_live(source_[id].begin);
  }
  bool is_nothing(Inst inst) const {
    return inst.is_literal() || inst.is(Op::result) ||
           (!inst.has(structural) && !uses().is_live(inst));
  }

  void visit_region(Inst begin) override {
    const RegionId first = begin.region();
    if (is_follower_[first]) return;
    if (follower_[first] == RegionId::none) return Rewriter::visit_region(begin);

    const RegionId merged = begin_if(map(begin.operand(0)));
    copy_arms(first, &Region::begin, merged);
    begin_else();
    copy_arms(first, &Region::otherwise, merged);
    const std::vector<Value> results = end();
    auto result = results.begin();
    for (RegionId id = first; reachable() && id != RegionId::none; id = follower_[id]) {
      for_each_merge(source_, source_[id].end, [&](Inst old) {
        if (uses().is_live(old)) bind(old, *result++);
      });
    }
  }

  void copy_arms(RegionId first, Value Region::* marker, RegionId merged) {
    std::vector<Value> results;
    for (RegionId id = first; id != RegionId::none; id = follower_[id]) {
      copy_arm(next(source_[id].*marker));
      if (!reachable()) return;
      for (Value value : result_values(id)) results.push_back(value);
    }
    exit(merged, results);
  }

  PerRegion<RegionId> follower_;
  PerRegion<bool> is_follower_;
  bool has_work_ = false;
};

}  // namespace

bool merge_ifs(Shader& shader, const Context& context) {
  if (shader.code.region_count() < 2) return false;
  IfMerger merger(shader, context);
  if (!merger.has_work()) return false;
  shader.code = merger.run();
  return true;
}

}  // namespace genslc::passes
