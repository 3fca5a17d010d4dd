// Lowers subgroup reductions and scans of 64-bit values, for which there is no instruction. A loop
// visits the active invocations one at a time and broadcasts the value of each. Every invocation
// accumulates the values that belong to its own result.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

bool is_wide_scan(Inst inst) { return is_scan(inst.op()) && inst.type().bits == 64; }

Value scan_in_turn(Rewriter& b, Inst scan) {
  const auto combiner = static_cast<Op>(scan.index());
  const Value own =
      b.emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::subgroup_invocation)});
  const Value active = b.emit(Op::ballot, Type::i32, {b.boolean(true)});
  const RegionId loop = b.begin_loop();
  const Value waiting = b.param(active);
  const Value total = b.param(b.constant(scan.type(), identity_of(combiner, scan.type())));

  const Value source_lane = b.alu(Op::find_lsb, {waiting});
  Value counts = b.ult(b.alu(Op::ixor, {source_lane, own}), b.i32(scan.detail()));
  if (scan.is(Op::inclusive_scan)) counts = b.iand(counts, b.alu(Op::uge, {own, source_lane}));
  if (scan.is(Op::exclusive_scan)) counts = b.iand(counts, b.ult(source_lane, own));
  const Value given = b.alu(Op::shuffle, {b.map(scan.operand(0)), source_lane});
  const Value next_total = b.select(counts, b.alu(combiner, {total, given}), total);

  const Value rest = b.iand(waiting, b.iadd(waiting, b.i32(-1)));
  b.begin_if(b.ieq(rest, b.i32(0)));
  b.exit(loop, {&next_total, 1});
  b.end();
  b.repeat(std::array{rest, next_total});
  return b.end()[0];
}

}  // namespace

bool lower_wide_scans(Shader& shader, const Context& context) {
  if (!contains(shader.code, is_wide_scan)) return false;
  rewrite(shader, context, early | lowering, [](Rewriter& b, Inst inst) {
    return is_wide_scan(inst) ? scan_in_turn(b, inst) : b.copy(inst);
  });
  return true;
}

}  // namespace genslc::passes
