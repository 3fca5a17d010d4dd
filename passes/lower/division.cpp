// Replaces integer division by a constant with a multiply and shifts, after Granlund and
// Montgomery, "Division by invariant integers using multiplication" (1994). x / d is (x * m) >> s,
// where m is 2^s / d rounded up, for any s that keeps the error below 1 / d.

#include "passes/lower/division.h"

#include <bit>

namespace genslc::passes {
namespace {

__extension__ using Wide = unsigned __int128;

struct Reciprocal {
  uint64_t multiplier;
  unsigned shift;
};

Reciprocal find_reciprocal(uint32_t divisor, uint32_t largest_dividend, unsigned least_shift) {
  for (unsigned shift = least_shift;; ++shift) {
    const Wide power = Wide{1} << shift;
    const Wide multiplier = (power + divisor - 1) / divisor;
    if ((multiplier * divisor - power) * largest_dividend < power)
      return {uint64_t(multiplier), shift};
  }
}

Value unsigned_quotient(Builder& b, Value x, uint32_t largest, uint32_t divisor) {
  if (std::has_single_bit(divisor)) return b.ushr(x, b.i32(std::countr_zero(divisor)));

  const Reciprocal low = find_reciprocal(divisor, largest, 0);
  if (Wide{low.multiplier} * largest <= UINT32_MAX && low.shift < 32) {
    const Value product = b.imul(x, b.i32(int64_t(low.multiplier)));
    return b.ushr(product, b.i32(low.shift));
  }
  const Reciprocal high = find_reciprocal(divisor, largest, 32);
  const Value product = b.alu(Op::umul_high, {x, b.i32(int64_t(high.multiplier))});
  if (high.multiplier <= UINT32_MAX) return b.ushr(product, b.i32(high.shift - 32));
  // The multiplier's 33rd bit adds x once more; halving first keeps that sum from overflowing.
  const Value difference = b.isub(x, product);
  const Value mean = b.iadd(b.ushr(difference, b.i32(1)), product);
  return b.ushr(mean, b.i32(high.shift - 33));
}

Value signed_quotient(Simplifier& b, Value x, int32_t divisor) {
  const uint32_t size = divisor < 0 ? -static_cast<uint32_t>(divisor) : divisor;
  Value quotient;
  if (size > 1 && std::has_single_bit(size)) {
    // A shift rounds down, so the divisor minus one is first added to a negative dividend.
    const int shift = std::countr_zero(size);
    const Value sign = shift == 1 ? x : b.ishr(x, b.i32(31));
    const Value rounded = b.iadd(x, b.ushr(sign, b.i32(32 - shift)));
    quotient = b.ishr(rounded, b.i32(shift));
  } else {
    const IntegerRange range = b.integer_range(x);
    const auto largest = static_cast<uint32_t>(std::max(-range.low, range.high));
    const Value magnitude = unsigned_quotient(b, b.alu(Op::iabs, {x}), largest, size);
    quotient = b.imul(magnitude, b.alu(Op::isign, {x}));
  }
  return divisor < 0 ? b.alu(Op::ineg, {quotient}) : quotient;
}

}  // namespace

Value divide_by_constant(Simplifier& b, Op op, Value dividend, uint32_t divisor) {
  const Value quotient =
      op == Op::udiv || op == Op::umod
          ? unsigned_quotient(b, dividend, b.integer_range(dividend).unsigned_high(Type::i32),
                              divisor)
          : signed_quotient(b, dividend, static_cast<int32_t>(divisor));
  if (op == Op::udiv || op == Op::idiv) return quotient;
  const Value remainder = b.iadd(dividend, b.imul(quotient, b.i32(-int64_t{divisor})));
  if (op != Op::imod) return remainder;
  const Value zero = b.i32(0);
  const Value has_other_sign =
      static_cast<int32_t>(divisor) > 0 ? b.ilt(remainder, zero) : b.ilt(zero, remainder);
  return b.select(has_other_sign, b.iadd(remainder, b.i32(divisor)), remainder);
}

}  // namespace genslc::passes
