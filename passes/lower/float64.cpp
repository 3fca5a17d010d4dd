// Expands the functions of doubles that no target has. Reciprocals and roots start from the
// single-precision function of the significand, and two Newton-Raphson steps extend its 22 correct
// bits to more than 53. Denormals are treated as zero.

#include <limits>

#include "passes/lower/wide_numbers.h"

namespace genslc::passes {
namespace {

using namespace ir;

constexpr int bias = 1023;
constexpr int exponent_shift = 20;
constexpr int top_exponent = 2047;

class Float64 {
 public:
  explicit Float64(Builder& builder) : b(builder) {}

  Value round_to_even(Value x) {
    // Every double from 2^52 up is an integer, so adding 2^52 rounds to an integer.
    const Value size = b.fabs(x);
    const Value raised = b.fadd(size, real(0x1p52));
    Value whole = b.fadd(raised, real(-0x1p52));
    if (includes(b.float_controls().rounds_to_zero, Type::f64)) {
      const Value lost = b.fsub(size, whole);
      const Value parity = b.iand(b.emit(Op::double_low, Type::i32, {raised}), b.i32(1));
      const Value goes_up =
          b.select(b.ine(parity, b.i32(0)), b.fge(lost, real(0.5)), b.flt(real(0.5), lost));
      whole = b.select(goes_up, b.fadd(whole, real(1)), whole);
    }
    const Value rounded = with_sign_of(whole, x);
    return b.select(b.flt(size, real(0x1p52)), rounded, x);
  }

  Value floor(Value x) {
    const Value nearest = round_to_even(x);
    const Value lower = b.fadd(nearest, real(-1));
    return b.select(b.flt(x, nearest), lower, nearest);
  }

  Value truncate(Value x) { return with_sign_of(floor(b.fabs(x)), x); }

  Value sign(Value x) {
    const Value unit = with_sign_of(real(1), x);
    return b.select(is_zero(x), x, unit);
  }

  Value reciprocal(Value x) {
    const Value significand = with_exponent(x, b.i32(bias));
    Value estimate = in_single(Op::frcp, significand);
    for (int step = 0; step < 2; ++step)
      estimate = fma(estimate, fma(b.fneg(significand), estimate, real(1)), estimate);
    const Value exponent = exponent_of(x);
    const Value opposite = b.alu(Op::imax, {b.isub(b.i32(2 * bias), exponent), b.i32(0)});
    const Value is_tiny = b.ieq(exponent, b.i32(0));
    return b.fmul(estimate, power_of_two(b.select(is_tiny, b.i32(top_exponent), opposite)));
  }

  Value root(Value x, bool is_reciprocal) {
    const Value exponent = exponent_of(x);
    const Value power = b.iadd(exponent, b.i32(-bias));
    const Value odd = b.iand(power, b.i32(1));
    const Value significand = with_exponent(x, b.iadd(odd, b.i32(bias)));
    Value estimate = in_single(Op::frsq, significand);
    for (int step = 0; step < 2; ++step) {
      const Value error = fma(b.fneg(b.fmul(significand, estimate)), estimate, real(1));
      estimate = fma(half_of(estimate), error, estimate);
    }
    if (!is_reciprocal) {
      const Value first = b.fmul(significand, estimate);
      const Value error = fma(b.fneg(first), first, significand);
      estimate = fma(half_of(estimate), error, first);
    }
    const Value half_power = b.ishr(power, b.i32(1));
    const Value scale = power_of_two(is_reciprocal ? b.isub(b.i32(bias), half_power)
                                                   : b.iadd(half_power, b.i32(bias)));
    const Value result = b.fmul(estimate, scale);

    const Value infinity = real(std::numeric_limits<double>::infinity());
    const Value finite =
        b.select(b.ieq(exponent, b.i32(top_exponent)), is_reciprocal ? real(0) : x, result);
    return b.select(b.ieq(exponent, b.i32(0)), is_reciprocal ? infinity : x, finite);
  }

  // As for floats, the lowest exponent makes a factor of zero.
  Value scale(Value x, Value power) {
    const Value not_too_low = b.alu(Op::imax, {power, b.i32(int64_t{-2} * bias)});
    const Value clamped = b.alu(Op::imin, {not_too_low, b.i32(2 * bias)});
    const Value half = b.ishr(clamped, b.i32(1));
    for (Value part : {half, b.isub(clamped, half)})
      x = b.fmul(x, power_of_two(b.iadd(part, b.i32(bias))));
    return x;
  }

  Value significand(Value x) {
    const Value halved = with_exponent(x, b.i32(bias - 1));
    return b.select(is_zero(x), x, halved);
  }

  Value exponent(Value x) {
    const Value power = b.iadd(exponent_of(x), b.i32(1 - bias));
    return b.select(is_zero(x), b.i32(0), power);
  }

  Value real(double number) { return b.real(Type::f64, number); }

 private:
  Value fma(Value x, Value y, Value z) { return b.alu(Op::ffma, {x, y, z}); }
  Value half_of(Value x) { return b.fmul(x, real(0.5)); }
  Value is_zero(Value x) { return b.alu(Op::feq, {x, real(0)}); }
  Value high(Value x) { return b.emit(Op::double_high, Type::i32, {x}); }
  Value with_high(Value x, Value word) {
    return b.emit(Op::make_double, Type::f64, {b.emit(Op::double_low, Type::i32, {x}), word});
  }
  Value exponent_of(Value x) {
    return b.alu(Op::ubitfield_extract, {high(x), b.i32(exponent_shift), b.i32(11)});
  }
  Value power_of_two(Value biased) {
    return with_high(real(0), b.ishl(biased, b.i32(exponent_shift)));
  }

  Value with_exponent(Value x, Value biased) {
    const Value rest = b.iand(high(x), b.i32(0x800FFFFF));
    return with_high(x, b.ior(rest, b.ishl(biased, b.i32(exponent_shift))));
  }

  Value with_sign_of(Value size, Value x) {
    const Value sign_bit = b.iand(high(x), b.i32(0x80000000));
    return with_high(size, b.ior(high(size), sign_bit));
  }

  Value in_single(Op op, Value x) {
    return b.convert(Op::f2f, Type::f64, b.alu(op, {b.convert(Op::f2f, Type::f32, x)}));
  }

  Builder& b;
};

}  // namespace

Value lower_float64(Builder& b, Op op, std::span<const Value> operands) {
  Float64 wide(b);
  const Value x = operands[0];
  b.set_exact(true);
  switch (op) {
    case Op::fround_even: return wide.round_to_even(x);
    case Op::ffloor: return wide.floor(x);
    case Op::fceil: return b.fneg(wide.floor(b.fneg(x)));
    case Op::ftrunc: return wide.truncate(x);
    case Op::ffract: return b.fsub(x, wide.floor(x));
    case Op::fsign: return wide.sign(x);
    case Op::frcp: return wide.reciprocal(x);
    case Op::frsq: return wide.root(x, true);
    case Op::fsqrt: return wide.root(x, false);
    case Op::ldexp: return wide.scale(x, operands[1]);
    case Op::frexp_significand: return wide.significand(x);
    case Op::frexp_exponent: return wide.exponent(x);
    default: return Value::none;
  }
}

}  // namespace genslc::passes
