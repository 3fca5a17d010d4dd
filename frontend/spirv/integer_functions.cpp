// The instructions of SPV_INTEL_shader_integer_functions2.

#include "frontend/spirv/context.h"
#include "ir/expansions.h"

namespace genslc::frontend {
namespace {

Value function_of(ir::Builder& b, SpvOp op, Value x, Value y) {
  const ir::Type type = b.type_of(x);
  switch (op) {
    case SpvOpUCountLeadingZerosINTEL:
      return b.isub(b.constant(type, type.bits - 1), b.alu(Op::ufind_msb, {x}));
    case SpvOpUCountTrailingZerosINTEL:
      return b.alu(Op::umin, {b.alu(Op::find_lsb, {x}), b.constant(type, type.bits)});
    case SpvOpAbsISubINTEL:
    case SpvOpAbsUSubINTEL: return distance(b, x, y, op == SpvOpAbsISubINTEL);
    case SpvOpIAddSatINTEL:
    case SpvOpUAddSatINTEL: return add_saturating(b, x, y, op == SpvOpIAddSatINTEL);
    case SpvOpISubSatINTEL:
    case SpvOpUSubSatINTEL: return subtract_saturating(b, x, y, op == SpvOpISubSatINTEL);
    case SpvOpIAverageINTEL:
    case SpvOpUAverageINTEL: return average(b, x, y, op == SpvOpIAverageINTEL, false);
    case SpvOpIAverageRoundedINTEL:
    case SpvOpUAverageRoundedINTEL: return average(b, x, y, op == SpvOpIAverageRoundedINTEL, true);
    default:
      require(type.bits == 32, "a factor is not a dword");
      return b.alu(op == SpvOpIMul32x16INTEL ? Op::imul_32x16 : Op::umul_32x16, {x, y});
  }
}

}  // namespace

bool translate_integer_function(Context& c, Instruction inst) {
  if (inst.op() < SpvOpUCountLeadingZerosINTEL || inst.op() > SpvOpUMul32x16INTEL) return false;
  const Value x = c.values[inst[3]], y = c.values[inst[inst.size() - 1]];
  require(c.b.type_of(x).is_int() && c.b.type_of(x) == c.b.type_of(y), "operands differ in type");
  c.define(inst, function_of(c.b, inst.op(), x, y));
  return true;
}

}  // namespace genslc::frontend
