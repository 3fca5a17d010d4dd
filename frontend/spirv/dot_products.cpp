// The integer dot products of SPIR-V 1.6, as multiplications and additions.

#include "frontend/spirv/context.h"
#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

// A scalar operand is four bytes.
unsigned count_of(const ir::Builder& b, Value operand) {
  return b.type_of(operand).is_scalar() ? 4 : b.type_of(operand).rows;
}

Value widened(ir::Builder& b, Value operand, unsigned index, bool is_signed, ir::Type type) {
  Value element = operand;
  if (b.type_of(operand).is_scalar()) {
    const Value at_top = b.ishl(operand, b.i32(24 - 8 * index));
    element = b.alu(is_signed ? Op::ishr : Op::ushr, {at_top, b.i32(24)});
  } else {
    element = b.extract(operand, index);
  }
  return b.convert(is_signed ? Op::i2i : Op::u2u, type, element);
}

Value add_saturating(ir::Builder& b, Value x, Value y, bool is_signed) {
  const ir::Type type = b.type_of(x);
  const Value sum = b.iadd(x, y);
  const Value all_ones = b.constant(type, type.mask());
  if (!is_signed) return b.select(b.alu(Op::ult, {sum, x}), all_ones, sum);
  const Value zero = b.constant(type, 0);
  const Value is_negative = b.alu(Op::ilt, {y, zero});
  // The sum is below x exactly when y is negative, unless it has wrapped.
  const Value has_wrapped = b.alu(Op::ixor, {b.alu(Op::ilt, {sum, x}), is_negative});
  const Value largest = b.constant(type, type.mask() >> 1);
  return b.select(has_wrapped, b.select(is_negative, b.inot(largest), largest), sum);
}

}  // namespace

bool translate_dot_product(Context& c, Instruction inst) {
  const SpvOp op = inst.op();
  if (op < SpvOpSDot || op > SpvOpSUDotAccSat) return false;
  ir::Builder& b = c.b;
  const bool is_first_signed = op != SpvOpUDot && op != SpvOpUDotAccSat;
  const bool is_second_signed = op == SpvOpSDot || op == SpvOpSDotAccSat;
  const ir::Type type = c.types.numeric(inst.type());
  const Value first = c.values[inst[3]], second = c.values[inst[4]];
  require(type.is_int() && type.is_scalar() && b.type_of(first).is_int() &&
              b.type_of(first) == b.type_of(second) &&
              (!b.type_of(first).is_scalar() || b.type_of(first) == ir::Type::i32),
          "a dot product has the wrong types");
  Value sum = b.constant(type, 0);
  for (unsigned i = 0; i < count_of(b, first); ++i) {
    sum = b.iadd(sum, b.imul(widened(b, first, i, is_first_signed, type),
                             widened(b, second, i, is_second_signed, type)));
  }
  // A product or partial sum that overflows is undefined, so only the last addition saturates.
  if (op >= SpvOpSDotAccSat) {
    const Value accumulator = c.values[inst[5]];
    require(b.type_of(accumulator) == type, "a dot product has the wrong types");
    sum = add_saturating(b, sum, accumulator, is_first_signed);
  }
  c.define(inst, sum);
  return true;
}

}  // namespace genslc::frontend
