// A plain conversion gives one of the two representable neighbours of a number. Converting the
// result back is exact, and shows which neighbour it was. The other one is reached by adding 1 to
// the bits or subtracting 1 from them.

#include "ir/expansions.h"

namespace genslc::ir {
namespace {

Value bits_of(Builder& b, Value x) { return b.emit(Op::bitcast, b.type_of(x).as_int(), {x}); }

// The float whose bits are those of x plus `step`.
Value moved(Builder& b, Value x, Value step) {
  return b.emit(Op::bitcast, b.type_of(x), {b.iadd(bits_of(b, x), step)});
}

Value directed(Builder& b, Value x, Type element, Rounding mode) {
  const Value near = b.convert(Op::f2f, element, x);
  const Value back = b.convert(Op::f2f, b.type_of(x), near);
  const Type bits = b.type_of(near).as_int();
  const Value is_too_large = b.flt(b.fabs(x), b.fabs(back));
  const Value is_wrong = mode == Rounding::up     ? b.flt(back, x)
                         : mode == Rounding::down ? b.flt(x, back)
                                                  : is_too_large;
  const Value step = b.select(is_too_large, b.constant(bits, -1), b.constant(bits, 1));
  return moved(b, near, b.select(is_wrong, step, b.constant(bits, 0)));
}

// Targets convert a double to a half by way of a single. Rounding that single to odd keeps the
// second rounding right (Boldo and Melquiond, "When double rounding is odd", 2005).
Value rounded_to_odd(Builder& b, Value x) {
  const Value truncated = directed(b, x, Type::f32, Rounding::towards_zero);
  const Value is_inexact = b.alu(Op::fne, {b.convert(Op::f2f, Type::f64, truncated), x});
  const Value bits = b.ior(bits_of(b, truncated), b.convert(Op::b2i, Type::i32, is_inexact));
  return b.convert(Op::bitcast, Type::f32, bits);
}

// Where a plain conversion truncates. The gap to the next number is the truncated one's lowest bit,
// which can be measured without passing the largest finite number.
Value nearest_from_truncated(Builder& b, Value x, Type element) {
  const Value truncated = b.convert(Op::f2f, element, x);
  const Value bits = bits_of(b, truncated);
  const Value one = b.constant(b.type_of(bits), 1);
  const auto size_of = [&](Value narrow) {
    return b.fabs(b.convert(Op::f2f, b.type_of(x), b.convert(Op::bitcast, element, narrow)));
  };
  const Value size = size_of(bits);
  const Value gap = b.fabs(b.fsub(size_of(b.alu(Op::ixor, {bits, one})), size));
  const Value lost = b.fsub(b.fabs(x), size);
  const Value twice_lost = b.fadd(lost, lost);
  const Value is_odd = b.ieq(b.iand(bits, one), one);
  const Value goes_up = b.select(is_odd, b.fge(twice_lost, gap), b.flt(gap, twice_lost));
  return moved(b, truncated, b.convert(Op::b2i, b.type_of(bits), goes_up));
}

}  // namespace

Value convert_rounding(Builder& b, Value x, Type element, Rounding mode) {
  b.set_exact(true);
  if (b.type_of(x).bits <= element.bits) return b.convert(Op::f2f, element, x);
  if (b.type_of(x).bits == 64 && element.bits == 16) x = rounded_to_odd(b, x);
  const bool truncates = includes(b.float_controls().rounds_to_zero, element);
  if (mode == (truncates ? Rounding::towards_zero : Rounding::nearest_even))
    return b.convert(Op::f2f, element, x);
  return mode == Rounding::nearest_even ? nearest_from_truncated(b, x, element)
                                        : directed(b, x, element, mode);
}

}  // namespace genslc::ir
