// Rule S19: the data port may use the upper half of one lane's 64-bit address for another lane. So
// an access by address goes in a waterfall loop, with a trip for each upper half among the lanes.
// There is nearly always only one.

#include "backend/gen/lower/passes.h"
#include "backend/gen/lower/waterfall.h"
#include "passes/rewriter.h"

namespace genslc::backend {

using namespace passes;

bool group_addresses(Shader& shader, const Context& context, const isa::Target& target) {
  if (!target.has(isa::Erratum::mixed_high_addresses)) return false;
  const auto is_by_address = [&](Inst inst) {
    return accesses_memory(inst.op()) && shader.resource(inst).kind == ResourceKind::device_memory;
  };
  if (!contains(shader.code, is_by_address)) return false;
  const Divergence divergence = divergence_on(target, shader);
  const auto has_one_upper_half = [&](Inst access) {
    const auto [base, offset] = access.operands<2>();
    if (base.is(Op::vec) && offset.is_bits(0)) return divergence.is_uniform(base.operand(1));
    return divergence.is_uniform(base) && divergence.is_uniform(offset);
  };
  rewrite(shader, context, early | lowering, [&](Rewriter& b, Inst inst) {
    if (!is_by_address(inst) || has_one_upper_half(inst)) return b.copy(inst);
    std::vector<Value> operands;
    for (Value operand : inst.operands()) operands.push_back(b.map(operand));
    const Value base = operands[0], offset = operands[1];
    const Value lower = b.iadd(b.extract(base, 0), offset);
    const Value carry = b.select(b.ult(lower, offset), b.i32(1), b.i32(0));
    const Value upper = b.iadd(b.extract(base, 1), carry);
    operands[0] = b.vec({lower, upper});
    operands[1] = b.i32(0);
    return waterfall(b, inst, operands,
                     [&](Value first) { return b.ieq(upper, b.alu(Op::shuffle, {upper, first})); });
  });
  return true;
}

}  // namespace genslc::backend
