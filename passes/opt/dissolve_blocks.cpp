// Replaces early exits from a block with nested ifs: `block { if (c) exit; rest }` becomes `if (c)
// {} else { rest }`. The code after an `if` that may leave the block moves into the arm that does
// not leave. That needs no flag and no jump. It works only where a single arm reaches that code, or
// where there is no such code to duplicate.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

// Each exit adds a level of nesting.
constexpr size_t most_exits = 64;

class Dissolver final : public Rewriter {
 public:
  Dissolver(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering),
        block_of_(source_.region_count(), RegionId::none) {
    for (uint32_t i = 0; i < source_.region_count(); ++i) {
      const Region& region = source_[RegionId{i}];
      if (region.kind == Op::block && uses().is_live(region.begin)) plan(RegionId{i});
    }
  }

  bool has_work() const { return has_work_; }

 private:
  void plan(RegionId block) {
    if (uses().exits(block).size() > most_exits) return;
    std::vector<RegionId> ifs;
    for (Value exit : uses().exits(block)) {
      for (RegionId id = uses().region_of(exit); id != block; id = source_[id].parent) {
        if (source_[id].kind != Op::if_) return;
        if (source_[id].exit_count > 1 && !only_exit_follows(id, block)) return;
        ifs.push_back(id);
      }
    }
    for (RegionId id : ifs) block_of_[id] = block;
    has_work_ = true;
  }

  bool only_exit_follows(RegionId id, RegionId block) const {
    const Inst following = first_after(source_, source_[id].end);
    if (!following.is(Op::exit)) return false;
    return following.region() == block || (source_[following.region()].kind == Op::if_ &&
                                           only_exit_follows(following.region(), block));
  }

  // Both arms now run to the end of the block, so exits from the block become exits from the `if`.
  void visit_region(Inst begin) override {
    const RegionId block = block_of_[begin.region()];
    if (block == RegionId::none) return Rewriter::visit_region(begin);
    const RegionId outer = target(block);
    set_target(block, begin_if(map(begin.operand(0))));
    copy_to_end_of_block(begin);
    begin_else();
    copy_to_end_of_block(source_[begin.region()].otherwise);
    const std::vector<Value> results = end();
    set_target(block, outer);
    exit(outer, results);
  }

  void copy_to_end_of_block(Value marker) {
    RegionId left = copy_arm(next(marker));
    while (left != RegionId::none) left = copy_arm(next(source_[left].end));
  }

  PerRegion<RegionId> block_of_;  // For each `if` that absorbs the code after it, its block.
  bool has_work_ = false;
};

}  // namespace

bool dissolve_blocks(Shader& shader, const Context& context) {
  if (!has_region(shader.code, Op::block)) return false;
  Dissolver dissolver(shader, context);
  if (!dissolver.has_work()) return false;
  shader.code = dissolver.run();
  return true;
}

}  // namespace genslc::passes
