// Expands the functions that the target lacks: the inverse trigonometric functions, ldexp, frexp,
// imod, pow and dot products of bytes. It also replaces division by a constant. The polynomials are
// minimax fits, and the comment on each gives its largest relative error.

#include <numbers>

#include "ir/expansions.h"
#include "passes/lower/division.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

using std::numbers::pi;

Value like(Builder& b, Value x, double number) { return b.real(b.type_of(x), number); }
Value is_negative(Builder& b, Value x) { return b.flt(x, like(b, x, 0)); }

// Evaluates by Horner's rule. The coefficients run from the highest power down.
Value polynomial(Builder& b, Value x, std::initializer_list<double> coefficients) {
  Value sum = Value::none;
  for (double coefficient : coefficients) {
    const Value term = like(b, x, coefficient);
    sum = sum == Value::none ? term : b.fadd(b.fmul(sum, x), term);
  }
  return sum;
}

Value reflected_if(Builder& b, Value condition, double about, Value angle) {
  return b.select(condition, b.fsub(like(b, angle, about), angle), angle);
}

Value with_sign_of(Builder& b, Value magnitude, Value x) {
  const Value negative = is_negative(b, x);
  return b.select(negative, b.fneg(magnitude), magnitude);
}

// The angle of (x, y) for x, y >= 0. The error is 4.4e-6.
Value first_quadrant_angle(Builder& b, Value y, Value x) {
  const Value smaller = b.fmin(x, y);
  const Value ratio = b.fdiv(smaller, b.fmax(x, y));
  const Value series = polynomial(
      b, b.fmul(ratio, ratio),
      {-0.0134697149, 0.0574355833, -0.121185291, 0.195607185, -0.332988549, 0.999995282});
  const Value angle = b.fmul(series, ratio);
  return reflected_if(b, b.flt(x, y), pi / 2, angle);
}

Value arc_tangent2(Builder& b, Value y, Value x) {
  // The angle at the origin is undefined, but shaders ask for it and expect a number.
  const Value size = b.fabs(x);
  const Value width = b.fmax(size, like(b, x, b.type_of(x) == Type::f16 ? 0x1p-14 : 0x1p-126));
  const Value angle = first_quadrant_angle(b, b.fabs(y), width);
  return with_sign_of(b, reflected_if(b, is_negative(b, x), pi, angle), y);
}

// acos(|x|). The error is 5.6e-6.
Value arc_cosine_of_size(Builder& b, Value x) {
  const Value size = b.fabs(x);
  const Value root = b.alu(Op::fsqrt, {b.fsub(like(b, x, 1), size)});
  return b.fmul(
      root,
      polynomial(b, size, {0.00858702971, -0.0356272317, 0.0845804591, -0.214105299, 1.57078695}));
}

// Near zero, pi / 2 - acos(x) loses all its precision, so a series is used there. Its error is
// 3.7e-7.
Value arc_sine(Builder& b, Value x) {
  const Value cosine = arc_cosine_of_size(b, x);
  const Value far = with_sign_of(b, b.fsub(like(b, x, pi / 2), cosine), x);
  const Value near =
      b.fmul(x, polynomial(b, b.fmul(x, x), {0.0794078412, 0.166561283, 1.00000037}));
  const Value size = b.fabs(x);
  return b.select(b.flt(size, like(b, x, 0.25)), near, far);
}

constexpr int fraction_bits = 23;
constexpr int exponent_bias = 127;

// It multiplies by two factors, because one power of two cannot span the distance between the least
// and the greatest float. The lowest exponent makes the factors zero, which GLSL allows for any
// exponent below that of a normal float.
Value scale_by_power_of_two(Builder& b, Value x, Value power) {
  const Value not_too_low = b.alu(Op::imax, {power, b.i32(int64_t{-2} * exponent_bias)});
  const Value clamped = b.alu(Op::imin, {not_too_low, b.i32(2 * exponent_bias)});
  const Value half = b.ishr(clamped, b.i32(1));
  b.set_exact(true);
  for (Value part : {half, b.isub(clamped, half)}) {
    const Value biased = b.iadd(part, b.i32(exponent_bias));
    x = b.fmul(x, b.convert(Op::bitcast, Type::f32, b.ishl(biased, b.i32(fraction_bits))));
  }
  return x;
}

Value split_float(Builder& b, Op part, Value x) {
  const Value bits = b.convert(Op::bitcast, Type::i32, x);
  const Value is_zero = b.alu(Op::feq, {x, b.f32(0)});
  if (part == Op::frexp_exponent) {
    const Value biased = b.alu(Op::ubitfield_extract, {bits, b.i32(fraction_bits), b.i32(8)});
    const Value exponent = b.iadd(biased, b.i32(1 - exponent_bias));
    return b.select(is_zero, b.i32(0), exponent);
  }
  const Value sign_and_fraction = b.iand(bits, b.i32(0x807FFFFF));
  const Value halved = b.ior(sign_and_fraction, b.i32((exponent_bias - 1) << fraction_bits));
  return b.select(is_zero, x, b.convert(Op::bitcast, Type::f32, halved));
}

Value floored_modulus(Builder& b, Value x, Value y) {
  const Value zero = b.constant(b.type_of(x), 0);
  const Value remainder = b.alu(Op::irem, {x, y});
  const Value signs_differ = b.ilt(b.alu(Op::ixor, {remainder, y}), zero);
  const Value needs_step = b.iand(signs_differ, b.ine(remainder, zero));
  return b.select(needs_step, b.iadd(remainder, y), remainder);
}

Value dot_of_bytes(Rewriter& b, Inst dot) {
  const auto byte = [&](unsigned factor, unsigned index) {
    return b.alu(has_signed_bytes(dot.op(), factor) ? Op::extract_i8 : Op::extract_u8,
                 {b.map(dot.operand(factor)), b.i32(index)});
  };
  Value sum = b.i32(0);
  for (unsigned i = 0; i < 4; ++i) {
    const Value first = byte(0, i);
    sum = b.iadd(sum, b.imul(first, byte(1, i)));
  }
  const Value start = b.map(dot.operand(2));
  return is_saturating_dot4(dot.op()) ? add_saturating(b, start, sum, has_signed_bytes(dot.op(), 0))
                                      : b.iadd(start, sum);
}

bool divides_by_constant(Inst inst) {
  return is_integer_division(inst.op()) && inst.type() == Type::i32 &&
         inst.operand(1).is_constant() && inst.operand(1).bits() != 0;
}

Value expand(Rewriter& b, Inst inst) {
  if (is_dot4(inst.op())) return dot_of_bytes(b, inst);
  const Value x = b.map(inst.operand(0));
  const Value y = b.map(inst.operand(inst.operand_count() - 1));
  if (divides_by_constant(inst)) return divide_by_constant(b, inst.op(), x, inst.operand(1).bits());
  const bool is_single = b.type_of(x) == Type::f32;
  switch (inst.op()) {
    case Op::fatan: {
      const Value size = b.fabs(x);
      return with_sign_of(b, first_quadrant_angle(b, size, like(b, x, 1)), x);
    }
    case Op::fatan2: return arc_tangent2(b, x, y);
    case Op::fasin: return arc_sine(b, x);
    case Op::facos: {
      const Value angle = arc_cosine_of_size(b, x);
      return reflected_if(b, is_negative(b, x), pi, angle);
    }
    case Op::ldexp: return is_single ? scale_by_power_of_two(b, x, y) : b.copy(inst);
    case Op::frexp_exponent:
    case Op::frexp_significand: return is_single ? split_float(b, inst.op(), x) : b.copy(inst);
    case Op::imod: return floored_modulus(b, x, y);
    case Op::fpow: {
      const Value logarithm = b.alu(Op::flog2, {b.fabs(b.map(inst.operand(0)))});
      return b.alu(Op::fexp2, {b.fmul(logarithm, b.map(inst.operand(1)))});
    }
    default: return b.copy(inst);
  }
}

}  // namespace

bool lower_functions(Shader& shader, const Context& context) {
  const auto needs_lowering = [&](Inst inst) {
    return !context.features.has(inst.op()) ||
           (context.optimise && divides_by_constant(inst) && context.features.has(Op::umul_high));
  };
  if (!contains(shader.code, needs_lowering)) return false;
  rewrite(shader, context, early | lowering, [&](Rewriter& b, Inst inst) {
    return needs_lowering(inst) ? expand(b, inst) : b.copy(inst);
  });
  return true;
}

}  // namespace genslc::passes
