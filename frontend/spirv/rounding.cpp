// A plain conversion gives one of the two representable neighbours of a number. Converting the
// result back is exact, and shows which neighbour it was. The other one is reached by adding 1 to
// the bits or subtracting 1 from them.

#include "frontend/spirv/rounding.h"

namespace genslc::frontend {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

Value directed(ir::Builder& b, Value x, Type element, SpvFPRoundingMode mode) {
  const Value near = b.convert(Op::f2f, element, x);
  const Value back = b.convert(Op::f2f, b.type_of(x), near);
  const Type bits = b.type_of(near).as_int();
  const Value is_too_large = b.flt(b.fabs(x), b.fabs(back));
  const Value is_wrong = mode == SpvFPRoundingModeRTP   ? b.flt(back, x)
                         : mode == SpvFPRoundingModeRTN ? b.flt(x, back)
                                                        : is_too_large;
  const Value step = b.select(is_too_large, b.constant(bits, -1), b.constant(bits, 1));
  const Value moved =
      b.iadd(b.convert(Op::bitcast, bits, near), b.select(is_wrong, step, b.constant(bits, 0)));
  return b.convert(Op::bitcast, element, moved);
}

// Targets convert a double to a half by way of a single. Rounding that single to odd keeps the
// second rounding right (Boldo and Melquiond, "When double rounding is odd", 2005).
Value rounded_to_odd(ir::Builder& b, Value x) {
  const Value truncated = directed(b, x, Type::f32, SpvFPRoundingModeRTZ);
  const Value is_inexact = b.alu(Op::fne, {b.convert(Op::f2f, Type::f64, truncated), x});
  const Value bits = b.ior(b.convert(Op::bitcast, Type::i32, truncated),
                           b.convert(Op::b2i, Type::i32, is_inexact));
  return b.convert(Op::bitcast, Type::f32, bits);
}

}  // namespace

Value convert_rounding(ir::Builder& b, Value x, Type element, SpvFPRoundingMode mode) {
  const unsigned from = b.type_of(x).bits;
  b.set_exact(true);
  if (from > element.bits && mode != SpvFPRoundingModeRTE) return directed(b, x, element, mode);
  return b.convert(Op::f2f, element, from == 64 && element.bits == 16 ? rounded_to_odd(b, x) : x);
}

}  // namespace genslc::frontend
