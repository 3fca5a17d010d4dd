// Contracts multiplies and adds into ffma, where that removes the multiply, and applies the late
// rules. Exact instructions are left alone.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

constexpr unsigned longest_chain = 4;

class Fuser final : public Rewriter {
 public:
  Fuser(const Shader& shader, const Context& context)
      : Rewriter(shader, context, late | lowering), adding_uses_(source_.size()) {
    for (uint32_t i = source_.size(); i-- > 0;) {
      const Inst inst = source_[Value{i}];
      if (!uses().is_live(inst) || inst.exact() || !context.features.has(Op::ffma, inst.type()))
        continue;
      if (inst.is(Op::fadd) || (inst.is(Op::fneg) && only_feeds_sums(inst))) {
        for (Value operand : inst.operands()) ++adding_uses_[operand];
      }
    }
  }

 private:
  bool only_feeds_sums(Value value) const { return adding_uses_[value] == uses().count(value); }

  // The number of sums that must absorb this term before its multiply is dead. Zero if that can
  // never happen.
  uint32_t sums_sharing(Inst term) const {
    const Inst product = term.is(Op::fneg) ? term.operand(0) : term;
    if (!product.is(Op::fmul) || product.exact() || !only_feeds_sums(product)) return 0;
    const uint32_t count = std::max(uses().count(product), uses().count(term));
    return count == 1 || context().features.has_one_step_ffma ? count : 0;
  }

  // A dot product of bytes that starts from zero can start from what is added to it.
  Value add_to_dot(Inst sum) {
    for (unsigned i = 0; i < 2; ++i) {
      const Inst dot = sum.operand(i);
      if (is_dot4(dot.op()) && !is_saturating_dot4(dot.op()) && dot.operand(2).is_bits(0) &&
          uses().count(dot) == 1)
        return alu(dot.op(), {map(dot.operand(0)), map(dot.operand(1)), map(sum.operand(1 - i))});
    }
    return copy(sum);
  }

  Value visit(Inst inst) override {
    if (inst.is(Op::iadd)) return add_to_dot(inst);
    if (!inst.is(Op::fadd) || inst.exact()) return copy(inst);
    auto [first, second] = inst.operands<2>();
    if (sums_sharing(second) == 0 ||
        (sums_sharing(first) != 0 && sums_sharing(first) < sums_sharing(second)))
      std::swap(first, second);
    if (first.value() == second) return copy(inst);
    if (sums_sharing(second) != 0) {
      const bool negated = second.is(Op::fneg);
      const auto [x, y] = (negated ? second.operand(0) : second).operands<2>();
      return alu(Op::ffma, {map(x), negated ? fneg(map(y)) : map(y), map(first)});
    }
    for (auto [chain, addend] : {std::pair(first, second), std::pair(second, first)}) {
      if (starts_with_product((*this)[map(chain)]))
        return start_with((*this)[map(chain)], map(addend));
    }
    return copy(inst);
  }

  // A chain of ffmas that starts with a plain multiply can take one more addend there.
  bool starts_with_product(Inst chain) const {
    for (unsigned length = 0; length <= longest_chain; ++length) {
      if (expected_uses(chain) > 1 || chain.exact()) return false;
      if (!chain.is(Op::ffma)) return length > 0 && chain.is(Op::fmul);
      chain = chain.operand(2);
    }
    return false;
  }

  Value start_with(Inst chain, Value addend) {
    if (chain.is(Op::ffma)) addend = start_with(chain.operand(2), addend);
    return alu(Op::ffma, {chain.operand(0), chain.operand(1), addend});
  }

  PerValue<uint32_t> adding_uses_;
};

}  // namespace

bool fuse_multiply_add(Shader& shader, const Context& context) {
  shader.code = Fuser(shader, context).run();
  return true;
}

}  // namespace genslc::passes
