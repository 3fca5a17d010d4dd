#include "passes/analysis/float_range.h"

#include <algorithm>
#include <cmath>

namespace genslc::passes {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

bool is_finite(FloatRange a) { return !a.may_be_nan && a.low > -infinity && a.high < infinity; }

// Rounds outwards, so the bounds hold for the exact result as well as the rounded one.
FloatRange spanning(double low, double high, bool may_be_nan, bool integral) {
  FloatRange range{static_cast<float>(low), static_cast<float>(high), may_be_nan, integral};
  if (!(range.low <= low))
    range.low = std::isnan(low) ? -infinity : std::nextafter(range.low, -infinity);
  if (!(range.high >= high))
    range.high = std::isnan(high) ? infinity : std::nextafter(range.high, infinity);
  return range;
}

FloatRange sum(FloatRange a, FloatRange b) {
  return spanning(double{a.low} + b.low, double{a.high} + b.high, !is_finite(a) || !is_finite(b),
                  a.integral && b.integral);
}

FloatRange product(FloatRange a, FloatRange b, bool is_square) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] = std::minmax(
      {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return spanning(is_square ? std::max(low, 0.0) : low, high,
                  is_square ? a.may_be_nan : !is_finite(a) || !is_finite(b),
                  a.integral && b.integral);
}

FloatRange negated(FloatRange a) { return {-a.high, -a.low, a.may_be_nan, a.integral}; }

// If one operand is a NaN, the result is the other operand, however small that is.
FloatRange maximum(FloatRange a, FloatRange b) {
  float low = std::max(a.low, b.low);
  if (a.may_be_nan) low = std::min(low, b.low);
  if (b.may_be_nan) low = std::min(low, a.low);
  return {low, std::max(a.high, b.high), a.may_be_nan && b.may_be_nan, a.integral && b.integral};
}

FloatRange either(FloatRange a, FloatRange b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.may_be_nan || b.may_be_nan,
          a.integral && b.integral};
}

FloatRange of_constant(float value) {
  if (std::isnan(value)) return {};
  return {value, value, false, value == std::floor(value)};
}

}  // namespace

FloatRange FloatRanges::operator[](Value value) {
  while (ranges_.size() <= to_index(value)) {
    const Inst inst = code_[Value(ranges_.size())];
    ranges_.push_back(inst.type() == Type::f32 ? compute(inst) : FloatRange{});
  }
  return ranges_[value];
}

FloatRange FloatRanges::compute(Inst inst) const {
  if (inst.is_constant()) return of_constant(static_cast<float>(inst.as_double()));
  if (!inst.has(componentwise)) return {};
  const auto of = [&](unsigned i) { return ranges_[inst.operand(i)]; };
  const auto is_square = [&] { return inst.operands()[0] == inst.operands()[1]; };
  const FloatRange a = of(0);
  switch (inst.op()) {
    case Op::fadd: return sum(a, of(1));
    case Op::fmul: return product(a, of(1), is_square());
    case Op::ffma: return sum(product(a, of(1), is_square()), of(2));
    case Op::fneg: return negated(a);
    case Op::fabs:
      return {std::max({a.low, -a.high, 0.0F}), std::max(-a.low, a.high), a.may_be_nan, a.integral};
    case Op::fmax: return maximum(a, of(1));
    case Op::fmin: return negated(maximum(negated(a), negated(of(1))));
    case Op::select: return either(of(1), of(2));
    case Op::fsat: return {0, 1, false, a.integral};
    case Op::b2f: return {0, 1, false, true};
    case Op::fsign: return {-1, 1, false, true};
    case Op::ffract: return {0, 1, !is_finite(a)};
    case Op::ffloor:
    case Op::fceil:
    case Op::ftrunc:
    case Op::fround_even: return {std::floor(a.low), std::ceil(a.high), a.may_be_nan, true};
    case Op::i2f: return {-0x1p63F, 0x1p63F, false, true};
    case Op::u2f: return {0, 0x1p64F, false, true};
    // The hardware's approximations preserve the sign, but no tighter bound.
    case Op::fexp2: return {0, infinity, a.may_be_nan};
    case Op::fsqrt: return {0, infinity, a.may_be_nan || a.low < 0};
    case Op::frcp:
    case Op::frsq: return a.low > 0 ? FloatRange{0, infinity, a.may_be_nan} : FloatRange{};
    default: return {};
  }
}

}  // namespace genslc::passes
