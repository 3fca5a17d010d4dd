// If-conversion. When the arms of an `if` cost less than the branch, both are executed and selects
// choose the results.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

constexpr unsigned budget = 16;
constexpr unsigned too_costly = 1000;

// The rough cost, in ALU instructions, of executing an instruction unconditionally.
unsigned speculation_cost(Inst inst) {
  const Op op = inst.op();
  switch (op) {
    case Op::vec:
    case Op::extract:
    case Op::fneg:
    case Op::fabs:
    case Op::fsat:
    case Op::ineg:
    case Op::iabs:
    case Op::inot:
    case Op::bitcast: return 0;
    case Op::load_constant:
      return inst.operand(0).is_constant() && inst.operand(1).is_constant() ? 0 : too_costly;
    case Op::result:
    case Op::demote:
    case Op::terminate: return 1;
    default:
      if (has(op, uses_math_unit)) return 2;
      if (has(op, needs_sequence)) return 8;
      return works_in_registers(op) ? 1 : too_costly;
  }
}

class IfConverter final : public Rewriter {
 public:
  IfConverter(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering), cost_(source_.region_count()) {
    for (Inst inst : source_) {
      if (inst.is(Op::end)) close(inst.region());
      const RegionId around = uses().region_of(inst);
      if (around == RegionId::none || !uses().is_live(inst) || begins_region(inst)) continue;
      if (!is_exit_from(inst, around)) cost_[around] += speculation_cost(inst);
    }
  }

  bool has_work() const { return has_work_; }

 private:
  void close(RegionId id) {
    const Region& region = source_[id];
    if (!uses().is_live(region.begin)) return;
    if (region.kind != Op::if_ || cost_[id] > budget) cost_[id] = too_costly;
    has_work_ |= cost_[id] <= budget;
    if (region.parent != RegionId::none) cost_[region.parent] += cost_[id];
  }

  void visit_region(Inst begin) override {
    if (cost_[begin.region()] > budget) return Rewriter::visit_region(begin);
    const Region& region = source_[begin.region()];
    const Value condition = map(begin.operand(0));
    std::vector<Value> results = speculate(begin, {condition, true});
    const std::vector<Value> otherwise = speculate(region.otherwise, {condition, false});
    set_exact(false);
    for (size_t i = 0; i < results.size(); ++i)
      results[i] = select(condition, results[i], otherwise[i]);
    bind_merges(region.end, results);
  }

  struct Branch {
    Value condition;
    bool taken;
  };

  std::vector<Value> speculate(Value marker, Branch branch) {
    path_.push_back(branch);
    const RegionId left = copy_arm(next(marker));
    path_.pop_back();
    return result_values(left);
  }

  Value visit(Inst inst) override {
    if (!inst.is(Op::demote) && !inst.is(Op::terminate)) return copy(inst);
    Value condition = map(inst.operand(0));
    for (Branch branch : path_)
      condition = iand(condition, branch.taken ? branch.condition : inot(branch.condition));
    return emit(inst.op(), Type::none, {condition});
  }

  PerRegion<unsigned> cost_;
  std::vector<Branch> path_;
  bool has_work_ = false;
};

}  // namespace

bool convert_ifs(Shader& shader, const Context& context) {
  if (!has_region(shader.code, Op::if_)) return false;
  IfConverter converter(shader, context);
  if (!converter.has_work()) return false;
  shader.code = converter.run();
  return true;
}

}  // namespace genslc::passes
