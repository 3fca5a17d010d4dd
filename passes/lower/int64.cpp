// Expands each operation on 64-bit integers into operations on their 32-bit halves.

#include <fmt/core.h>

#include <optional>

#include "passes/lower/wide_numbers.h"

namespace genslc::passes {
namespace {

using namespace ir;

struct Pair {
  Value low;
  Value high;
};

class Int64 {
 public:
  explicit Int64(Builder& builder) : b(builder) {}

  Pair split(Value pair) {
    const Value low = b.extract(pair, 0);
    return {low, b.extract(pair, 1)};
  }
  Value join(Pair x) { return b.vec({x.low, x.high}); }

  Pair each(Op op, Pair x, Pair y) {
    return {b.alu(op, {x.low, y.low}), b.alu(op, {x.high, y.high})};
  }
  Pair select(Value condition, Pair x, Pair y) {
    return {b.select(condition, x.low, y.low), b.select(condition, x.high, y.high)};
  }
  Pair zero() { return {b.i32(0), b.i32(0)}; }
  Value is_negative(Pair x) { return b.ilt(x.high, b.i32(0)); }
  Pair extended(Value x, bool is_signed) {
    return {x, is_signed ? b.ishr(x, b.i32(31)) : b.i32(0)};
  }

  Pair add(Pair x, Pair y) {
    const Pair sums = each(Op::iadd, x, y);
    return {sums.low, b.iadd(sums.high, b.convert(Op::b2i, Type::i32, b.ult(sums.low, x.low)))};
  }

  Pair subtract(Pair x, Pair y) {
    const Pair differences{b.isub(x.low, y.low), b.isub(x.high, y.high)};
    return {differences.low,
            b.isub(differences.high, b.convert(Op::b2i, Type::i32, b.ult(x.low, y.low)))};
  }

  Pair negated_if(Value condition, Pair x) { return select(condition, subtract(zero(), x), x); }
  Pair magnitude(Pair x) { return negated_if(is_negative(x), x); }

  Pair multiply(Pair x, Pair y) {
    const Pair crossed = each(Op::imul, x, {y.high, y.low});
    const Value carried = b.alu(Op::umul_high, {x.low, y.low});
    const Value high = b.iadd(b.iadd(crossed.low, crossed.high), carried);
    return {b.imul(x.low, y.low), high};
  }

  // The upper half of the 128-bit product, from the four products of 32-bit halves.
  Pair multiply_high(Pair x, Pair y, bool is_signed) {
    const auto product = [&](Value u, Value v) {
      return multiply(extended(u, false), extended(v, false));
    };
    const Pair first = add(product(x.high, y.low), extended(product(x.low, y.low).high, false));
    const Pair second = add(product(x.low, y.high), extended(first.low, false));
    const Pair carries = add(extended(first.high, false), extended(second.high, false));
    const Pair high = add(product(x.high, y.high), carries);
    if (!is_signed) return high;
    const Pair less_y = subtract(high, select(is_negative(x), y, zero()));
    return subtract(less_y, select(is_negative(y), x, zero()));
  }

  Value equal(Pair x, Pair y) {
    const Pair same = each(Op::ieq, x, y);
    return b.iand(same.low, same.high);
  }

  Value less(Pair x, Pair y, bool is_signed) {
    const Value by_low = b.ult(x.low, y.low);
    const Value tied_and_less = b.iand(b.ieq(x.high, y.high), by_low);
    return b.ior(b.alu(is_signed ? Op::ilt : Op::ult, {x.high, y.high}), tied_and_less);
  }

  // A 32-bit shift reads only five bits of its count. So the bits that cross between the halves are
  // shifted in two steps, which add up to 32 - count even when that is 32.
  Pair shift(Op op, Pair x, Value count) {
    const bool is_left = op == Op::ishl;
    const Op across = is_left ? Op::ushr : Op::ishl;
    const Value source = is_left ? x.low : x.high;
    const Value one_step = b.alu(across, {source, b.i32(1)});
    const Value crossing = b.alu(across, {one_step, b.inot(count)});
    const Value receiving =
        b.ior(b.alu(is_left ? Op::ishl : Op::ushr, {is_left ? x.high : x.low, count}), crossing);
    const Value giving = b.alu(op, {source, count});
    const Value fill = extended(x.high, op == Op::ishr).high;
    const Value bit = b.iand(count, b.i32(32));
    const Value is_far = b.ine(bit, b.i32(0));
    return is_left ? select(is_far, {fill, giving}, {giving, receiving})
                   : select(is_far, {giving, fill}, {receiving, giving});
  }

  Pair extract_field(Pair x, Value offset, Value count, bool is_signed) {
    const Value below = b.isub(b.i32(64), count);
    const Pair at_top = shift(Op::ishl, x, b.isub(below, offset));
    const Pair field = shift(is_signed ? Op::ishr : Op::ushr, at_top, below);
    return select(b.ieq(count, b.i32(0)), zero(), field);
  }

  Pair insert_field(Pair base, Pair inserted, Value offset, Value count) {
    const Pair ones = extract_field({b.i32(-1), b.i32(-1)}, b.i32(0), count, false);
    const Pair mask = shift(Op::ishl, ones, offset);
    const Pair differences = each(Op::ixor, base, shift(Op::ishl, inserted, offset));
    return each(Op::ixor, base, each(Op::iand, differences, mask));
  }

  // Restoring long division, one bit in each iteration. The quotient is shifted into the pair that
  // the dividend is shifted out of.
  std::pair<Pair, Pair> divide(Pair x, Pair y) {
    const RegionId loop = b.begin_loop();
    const Pair bits{b.param(x.low), b.param(x.high)};
    const Pair rest{b.param(b.i32(0)), b.param(b.i32(0))};
    const Value step = b.param(b.i32(1));

    Pair wider = shift(Op::ishl, rest, b.i32(1));
    wider.low = b.ior(wider.low, b.ushr(bits.high, b.i32(31)));
    const Value overflowed = is_negative(rest);
    const Value fits = b.ior(b.inot(less(wider, y, false)), overflowed);
    const Pair remainder = select(fits, subtract(wider, y), wider);
    Pair quotient = shift(Op::ishl, bits, b.i32(1));
    quotient.low = b.ior(quotient.low, b.convert(Op::b2i, Type::i32, fits));
    const Value next_step = b.iadd(step, b.i32(1));

    b.begin_if(b.ieq(step, b.i32(64)));
    b.exit(loop, std::array{quotient.low, quotient.high, remainder.low, remainder.high});
    b.end();
    b.repeat(std::array{quotient.low, quotient.high, remainder.low, remainder.high, next_step});
    const std::vector<Value> results = b.end();
    return {{results[0], results[1]}, {results[2], results[3]}};
  }

  Pair divide_signed(Op op, Pair x, Pair y) {
    const Pair size = magnitude(x);
    const auto [quotient, rest] = divide(size, magnitude(y));
    const Value signs_differ = is_negative(each(Op::ixor, x, y));
    if (op == Op::idiv) return negated_if(signs_differ, quotient);
    const Pair remainder = negated_if(is_negative(x), rest);
    if (op == Op::irem) return remainder;
    const Value needs_step = b.iand(signs_differ, b.inot(equal(rest, zero())));
    return select(needs_step, add(remainder, y), remainder);
  }

  Value to_double(Pair x, bool is_signed) {
    const Value high = b.convert(is_signed ? Op::i2f : Op::u2f, Type::f64, x.high);
    const Value low = b.convert(Op::u2f, Type::f64, x.low);
    return b.fadd(b.fmul(high, b.real(Type::f64, 0x1p32)), low);
  }

  // Rounds to odd: it drops the bits that a double cannot hold, and sets the lowest kept bit if any
  // was set. Rounding that double to a single then gives the same result as rounding the integer.
  Pair rounded_to_odd(Pair x, bool is_signed) {
    constexpr int dropped = 0x7FF;
    constexpr int exact_high = 1 << 21;
    const Value is_exact = is_signed
                               ? b.ult(b.iadd(x.high, b.i32(exact_high)), b.i32(2 * exact_high))
                               : b.ult(x.high, b.i32(exact_high));
    const Value trace = b.iadd(b.iand(x.low, b.i32(dropped)), b.i32(dropped));
    return {b.select(is_exact, x.low, b.iand(b.ior(x.low, trace), b.i32(~dropped))), x.high};
  }

  Pair from_double(Value x, bool is_signed) {
    const Value size = is_signed ? b.fabs(x) : x;
    const Value high = b.convert(Op::f2u, Type::i32, b.fmul(size, b.real(Type::f64, 0x1p-32)));
    const Value taken = b.convert(Op::u2f, Type::f64, high);
    const Value rest = b.fadd(b.fmul(taken, b.real(Type::f64, -0x1p32)), size);
    const Pair whole{b.convert(Op::f2u, Type::i32, rest), high};
    return is_signed ? negated_if(b.flt(x, b.real(Type::f64, 0)), whole) : whole;
  }

  // The position in a half with no set bit is -1, which is unchanged by an OR with 32.
  Value find_bit(Op op, Pair x) {
    const Value low = b.alu(op, {x.low});
    const Value position = b.alu(op, {x.high});
    return b.alu(op == Op::find_lsb ? Op::umin : Op::imax, {low, b.ior(position, b.i32(32))});
  }

  std::optional<Pair> arithmetic(Op op, Pair x, Value second) {
    if (is_shift(op)) return shift(op, x, second);
    const Pair y = split(second);
    switch (op) {
      case Op::iadd: return add(x, y);
      case Op::imul: return multiply(x, y);
      case Op::imul_high:
      case Op::umul_high: return multiply_high(x, y, op == Op::imul_high);
      case Op::bit_reverse: return Pair{b.alu(op, {x.high}), b.alu(op, {x.low})};
      case Op::ineg: return subtract(zero(), x);
      case Op::iabs: return magnitude(x);
      case Op::imin:
      case Op::umin: return select(less(x, y, op == Op::imin), x, y);
      case Op::imax:
      case Op::umax: return select(less(x, y, op == Op::imax), y, x);
      case Op::udiv: return divide(x, y).first;
      case Op::umod: return divide(x, y).second;
      case Op::idiv:
      case Op::irem:
      case Op::imod: return divide_signed(op, x, y);
      case Op::iand:
      case Op::ior:
      case Op::ixor: return each(op, x, y);
      case Op::inot: return Pair{b.inot(x.low), b.inot(x.high)};
      default: return std::nullopt;
    }
  }

  // Operations from an i64 to another type.
  Value reduction(Op op, Pair x, Value second) {
    switch (op) {
      case Op::ieq: return equal(x, split(second));
      case Op::ine: return b.inot(equal(x, split(second)));
      case Op::ilt:
      case Op::ult: return less(x, split(second), op == Op::ilt);
      case Op::ige:
      case Op::uge: return b.inot(less(x, split(second), op == Op::ige));
      case Op::i2i:
      case Op::u2u: return x.low;
      case Op::i2f:
      case Op::u2f: return to_double(x, op == Op::i2f);
      case Op::find_lsb:
      case Op::ufind_msb: return find_bit(op, x);
      case Op::ifind_msb: {
        const Value sign = extended(x.high, true).high;
        return find_bit(Op::ufind_msb, each(Op::ixor, x, {sign, sign}));
      }
      case Op::bit_count: {
        const Value low = b.alu(op, {x.low});
        return b.iadd(low, b.alu(op, {x.high}));
      }
      default: return Value::none;
    }
  }

 private:
  Builder& b;
};

}  // namespace

Value lower_int64(Builder& b, Op op, Type result, Type operand_type,
                  std::span<const Value> operands) {
  Int64 wide(b);
  const Value x = operands[0];
  if (op == Op::select)
    return wide.join(wide.select(x, wide.split(operands[1]), wide.split(operands[2])));
  if (op == Op::b2i) return wide.join(wide.extended(b.convert(op, Type::i32, x), false));
  if (op == Op::f2i || op == Op::f2u)
    return wide.join(wide.from_double(b.convert(Op::f2f, Type::f64, x), op == Op::f2i));
  if (op == Op::bit_count && operand_type != Type::i64)
    return wide.join(wide.extended(b.alu(op, {x}), false));
  if (operand_type != Type::i64) return wide.join(wide.extended(x, op == Op::i2i));
  if (op == Op::bitfield_insert) {
    const Pair base = wide.split(x);
    return wide.join(wide.insert_field(base, wide.split(operands[1]), operands[2], operands[3]));
  }
  if (op == Op::ibitfield_extract || op == Op::ubitfield_extract) {
    return wide.join(
        wide.extract_field(wide.split(x), operands[1], operands[2], op == Op::ibitfield_extract));
  }

  const Pair whole =
      result == Type::f32 ? wide.rounded_to_odd(wide.split(x), op == Op::i2f) : wide.split(x);
  if (const Value value = wide.reduction(op, whole, operands.back()); value != Value::none) {
    if (result.is_float()) return b.convert(Op::f2f, result, value);
    return result == Type::i64 ? wide.join(wide.extended(value, true)) : value;
  }
  if (const std::optional<Pair> pair = wide.arithmetic(op, wide.split(x), operands.back()))
    return wide.join(*pair);
  throw Error::unsupported(fmt::format("{} of 64-bit integers", info(op).name), b.location());
}

}  // namespace genslc::passes
