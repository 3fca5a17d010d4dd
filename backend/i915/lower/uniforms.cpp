// Reassociates expressions to group their uniform operands. The CPU computes whatever depends only
// on uniforms, so that work costs no instruction.

#include <algorithm>

#include "backend/i915/lower/passes.h"
#include "passes/rewriter.h"

namespace genslc::backend::i915 {
namespace {

using namespace passes;

// How far down a sum or product is searched for uniforms.
constexpr unsigned deepest = 6;

class Gatherer final : public Rewriter {
 public:
  Gatherer(const Shader& shader, const Context& context)
      : Rewriter(shader, context, no_rules), is_uniform_(find_uniform_values(source_)) {}

 private:
  // A sum or a product, as its uniform part and the rest. Either may be none.
  struct Parts {
    Value varying = Value::none;
    Value uniform = Value::none;
  };

  Value visit(Inst inst) override {
    if (inst.exact() || is_uniform_[inst]) return copy(inst);
    if (inst.is(Op::flrp)) return mix(inst);
    if ((!inst.is(Op::fadd) && !inst.is(Op::fmul)) || count_uniforms(inst) < 2) return copy(inst);
    const Parts parts = split(inst);
    return combine(inst.op(), parts.varying, parts.uniform);
  }

  Value mix(Inst inst) {
    const auto [a, b, t] = inst.operands<3>();
    if (is_uniform_[t]) return fadd(fmul(map(a), fsub(f32(1), map(t))), fmul(map(b), map(t)));
    if (!is_uniform_[a] || !is_uniform_[b]) return copy(inst);
    return fadd(fmul(fsub(map(b), map(a)), map(t)), map(a));
  }

  bool opens(Inst parent, Inst operand, unsigned depth) const {
    return depth < deepest && operand.is(parent.op()) && !operand.exact() &&
           !is_uniform_[operand] && uses().count(operand) == 1;
  }

  unsigned count_uniforms(Inst inst, unsigned depth = 0) const {
    unsigned count = 0;
    for (const Inst operand : inst.operands<2>())
      count += opens(inst, operand, depth) ? count_uniforms(operand, depth + 1)
               : is_uniform_[operand]      ? 1
                                           : 0;
    return count;
  }

  Parts split(Inst inst, unsigned depth = 0) {
    Parts whole;
    for (const Inst operand : inst.operands<2>()) {
      const Parts part = opens(inst, operand, depth) ? split(operand, depth + 1)
                         : is_uniform_[operand]      ? Parts{.uniform = map(operand)}
                                                     : Parts{.varying = map(operand)};
      whole = {combine(inst.op(), whole.varying, part.varying),
               combine(inst.op(), whole.uniform, part.uniform)};
    }
    return whole;
  }

  Value combine(Op op, Value a, Value b) {
    return a == Value::none ? b : b == Value::none ? a : alu(op, {a, b});
  }

  PerValue<bool> is_uniform_;
};

}  // namespace

PerValue<bool> find_uniform_values(const Code& code) {
  PerValue<bool> is_uniform(code.size());
  for (const Inst inst : code) {
    const bool may_be = inst.is_literal() || inst.is(Op::load_constant) || inst.has(ir::computes);
    is_uniform[inst] =
        may_be && std::ranges::all_of(inst.operands(), [&](Value v) { return is_uniform[v]; });
  }
  return is_uniform;
}

bool gather_uniforms(Shader& shader, const Context& context) {
  shader.code = Gatherer(shader, context).run();
  return true;
}

}  // namespace genslc::backend::i915
