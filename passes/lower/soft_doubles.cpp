// Software floating point, for a target that has no doubles. Each double becomes a 64-bit integer.
// Sums, products and conversions round to nearest even. A denormal is treated as zero, and `fma`
// rounds twice.

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace genslc::passes {
namespace {

struct Format {
  Type bits;
  int fraction_bits;
  int top_exponent;

  int bias() const { return top_exponent / 2; }
  int spare_bits() const { return bits.bits - 1 - fraction_bits; }
  uint64_t sign() const { return uint64_t{1} << (bits.bits - 1); }
  uint64_t infinity() const { return uint64_t(top_exponent) << fraction_bits; }
};
constexpr Format single{Type::i32, 23, 255};
constexpr Format wide{Type::i64, 52, 2047};

struct Parts {
  Value sign;         // The sign bit, at its position in the format.
  Value exponent;     // An i32, with its bias.
  Value significand;  // With its leading one in the top bit, or zero.
};

class Softener final : public Rewriter {
 public:
  Softener(const Shader& shader, const Context& context)
      : Rewriter(shader, context, early | lowering) {}

 private:
  Type new_type(Type old) const override { return old == Type::f64 ? Type::i64 : old; }
  Value new_literal(Inst old) override {
    return old.is(Op::constant, Type::f64) ? i64(old.bits()) : Rewriter::new_literal(old);
  }

  Value i64(uint64_t bits) { return constant(Type::i64, bits); }
  Value like(Value x, uint64_t bits) { return constant(type_of(x), bits); }
  Value is_zero(Value x) { return ieq(x, like(x, 0)); }
  Value resized(Type type, Value x) { return convert(Op::u2u, type, x); }
  Value bit_if(Value condition, Type type) { return convert(Op::b2i, type, condition); }
  Value magnitude(Value x) { return iand(x, i64(~wide.sign())); }
  Value is_nan(Value x) { return ult(i64(wide.infinity()), magnitude(x)); }
  Value nan() { return i64(wide.infinity() | uint64_t{1} << (wide.fraction_bits - 1)); }
  Value is_special(const Parts& x) { return ieq(x.exponent, i32(wide.top_exponent)); }

  Parts unpack(Value x, const Format& format = wide) {
    const Value field = resized(Type::i32, ushr(x, i32(format.fraction_bits)));
    const Value exponent = iand(field, i32(format.top_exponent));
    const Value significand = ior(ishl(x, i32(format.spare_bits())), like(x, format.sign()));
    const Value sign = iand(x, like(x, format.sign()));
    const Value is_tiny = is_zero(exponent);
    return {sign, exponent, select(is_tiny, like(x, 0), significand)};
  }

  // The significand's leading one is added to the exponent field, so a carry from rounding
  // increments the exponent, up to infinity.
  Value pack(Parts x, const Format& format = wide) {
    const Type type = format.bits;
    const int spare = format.spare_bits();
    const Value kept = ushr(x.significand, i32(spare));
    const Value dropped = iand(resized(Type::i32, x.significand), i32((int64_t{1} << spare) - 1));
    const Value weight = iadd(dropped, iand(resized(Type::i32, kept), i32(1)));
    const Value rounded = iadd(kept, bit_if(ult(i32(int64_t{1} << (spare - 1)), weight), type));
    const Value bits =
        iadd(ishl(resized(type, iadd(x.exponent, i32(-1))), i32(format.fraction_bits)), rounded);
    const Value fits = ilt(x.exponent, i32(format.top_exponent));
    const Value bounded = select(fits, bits, constant(type, format.infinity()));
    const Value is_tiny = ilt(x.exponent, i32(1));
    const Value vanishes = ior(is_tiny, is_zero(x.significand));
    // From half a step above the largest denormal, a value rounds to the least normal one.
    const uint64_t least = uint64_t{1} << format.fraction_bits;
    const Value escapes = iand(is_zero(x.exponent), ieq(kept, constant(type, 2 * least - 1)));
    const Value tiny = select(escapes, constant(type, least), constant(type, 0));
    return ior(x.sign, select(vanishes, tiny, bounded));
  }

  Parts normalised(Parts x) {
    const Value shift = isub(i32(63), emit(Op::ufind_msb, Type::i32, {x.significand}));
    return {x.sign, isub(x.exponent, shift), ishl(x.significand, shift)};
  }

  // Sets the lowest bit if any set bit was shifted out.
  Value with_sticky_bit(Value kept, Value lost) {
    return ior(kept, bit_if(inot(is_zero(lost)), type_of(kept)));
  }

  Value add(Value x, Value y) {
    const Value size_of_x = magnitude(x);
    const Value swaps = ult(size_of_x, magnitude(y));
    const Value larger = select(swaps, y, x);
    const Parts a = unpack(larger);
    const Parts b = unpack(select(swaps, x, y));
    const Value distance = alu(Op::umin, {iadd(isub(a.exponent, b.exponent), i32(1)), i32(63)});
    const Value shifted = ushr(b.significand, distance);
    const Value lesser = with_sticky_bit(shifted, ishl(b.significand, alu(Op::ineg, {distance})));
    const Value subtracts = ine(a.sign, b.sign);
    const Value term = select(subtracts, alu(Op::ineg, {lesser}), lesser);
    const Value sum = iadd(ushr(a.significand, i32(1)), term);
    const Value sign_of_zero = iand(a.sign, b.sign);
    const Value sign = select(is_zero(sum), sign_of_zero, a.sign);
    const Value finite = pack(normalised({sign, iadd(a.exponent, i32(1)), sum}));
    const Value cancels = iand(is_special(b), subtracts);
    const Value special = select(cancels, nan(), larger);
    return select(is_special(a), special, finite);
  }

  Value multiply(Value x, Value y) {
    const Parts a = unpack(x);
    const Parts b = unpack(y);
    const auto half = [&](Value v, int which) {
      return resized(Type::i32, ushr(v, i32(int64_t{32} * which)));
    };
    const auto partial = [&](int of_a, int of_b) {
      const Value first = half(a.significand, of_a);
      const Value second = half(b.significand, of_b);
      const Value low = imul(first, second);
      return joined(low, alu(Op::umul_high, {first, second}));
    };
    // None of these sums can carry.
    const Value lowest = partial(0, 0);
    const Value inner = iadd(ushr(lowest, i32(32)), partial(0, 1));
    const Value middle = iadd(iand(inner, i64(UINT32_MAX)), partial(1, 0));
    const Value carried = ushr(inner, i32(32));
    const Value carries = iadd(carried, ushr(middle, i32(32)));
    const Value high = iadd(partial(1, 1), carries);
    const Value rest = half(lowest, 0);
    const Value product = with_sticky_bit(high, ior(rest, half(middle, 0)));

    const Value is_full = ilt(product, i64(0));
    const Value sum = iadd(iadd(a.exponent, b.exponent), i32(-wide.bias()));
    const Value sign = alu(Op::ixor, {a.sign, b.sign});
    const Value doubled = ishl(product, i32(1));
    const Value finite =
        pack({sign, iadd(sum, bit_if(is_full, Type::i32)), select(is_full, product, doubled)});

    const Value x_is_nan = is_nan(x);
    const Value has_nan = ior(x_is_nan, is_nan(y));
    const Value is_invalid = ior(has_nan, is_zero(alu(Op::umin, {a.exponent, b.exponent})));
    const Value infinite = ior(sign, i64(wide.infinity()));
    const Value special = select(is_invalid, nan(), infinite);
    return select(is_special({.exponent = alu(Op::umax, {a.exponent, b.exponent})}), special,
                  finite);
  }

  Value joined(Value low, Value high) {
    const Value upper = ishl(resized(Type::i64, high), i32(32));
    return ior(upper, resized(Type::i64, low));
  }

  // Maps doubles to signed integers that have the same order. Both zeros map to 0.
  Value rank(Value x) {
    const Value size = magnitude(x);
    const Value negated = alu(Op::ineg, {size});
    return select(ilt(x, i64(0)), negated, size);
  }

  Value compare(Op op, Value x, Value y) {
    const Value x_is_nan = is_nan(x);
    const Value is_ordered = inot(ior(x_is_nan, is_nan(y)));
    const Value first = rank(x);
    const Op on_ranks = op == Op::flt ? Op::ilt : op == Op::fge ? Op::ige : Op::ieq;
    const Value holds = iand(is_ordered, alu(on_ranks, {first, rank(y)}));
    return op == Op::fne ? inot(holds) : holds;
  }

  Value extreme(Op op, Value x, Value y) {
    const Value wins = op == Op::fmin ? compare(Op::flt, x, y) : compare(Op::flt, y, x);
    return select(ior(wins, is_nan(y)), x, y);
  }

  Value widen(Value x) {
    const Value bits = convert(Op::bitcast, Type::i32, x);
    const Value exponent = unpack(bits, single).exponent;
    const Value rebased = iadd(exponent, i32(wide.bias() - single.bias()));
    const Value field =
        select(ieq(exponent, i32(single.top_exponent)), i32(wide.top_exponent), rebased);
    const Value fraction =
        resized(Type::i64, iand(bits, i32((int64_t{1} << single.fraction_bits) - 1)));
    const Value placed = ishl(fraction, i32(wide.fraction_bits - single.fraction_bits));
    const Value size = ior(placed, ishl(resized(Type::i64, field), i32(wide.fraction_bits)));
    const Value sign = joined(i32(0), iand(bits, i32(INT32_MIN)));
    return ior(sign, select(is_zero(exponent), i64(0), size));
  }

  Value narrow(Value x) {
    const Parts a = unpack(x);
    const Value upper = resized(Type::i32, ushr(a.significand, i32(32)));
    const Value finite = pack({resized(Type::i32, ushr(a.sign, i32(32))),
                               iadd(a.exponent, i32(single.bias() - wide.bias())),
                               with_sticky_bit(upper, resized(Type::i32, a.significand))},
                              single);
    return convert(Op::bitcast, Type::f32, select(is_nan(x), i32(INT32_MAX), finite));
  }

  Value from_integer(Value x, bool is_signed) {
    const Value sign = joined(i32(0), is_signed ? iand(x, i32(INT32_MIN)) : i32(0));
    const Value size = resized(Type::i64, is_signed ? alu(Op::iabs, {x}) : x);
    return pack(normalised({sign, i32(wide.bias() + 63), size}));
  }

  // It truncates and clamps, and a NaN gives zero.
  Value to_integer(Value x, bool is_signed) {
    const Parts a = unpack(x);
    const Value power = iadd(a.exponent, i32(-wide.bias()));
    const Value is_negative = ilt(x, i64(0));
    const Value upper = resized(Type::i32, ushr(a.significand, i32(32)));
    const Value size = ushr(upper, inot(power));
    const Value negated = is_signed ? alu(Op::ineg, {size}) : i32(0);
    const Value whole = select(is_negative, negated, size);
    const Value limit =
        select(is_negative, i32(is_signed ? INT32_MIN : 0), i32(is_signed ? INT32_MAX : -1));
    const Value clamped = select(ilt(power, i32(is_signed ? 31 : 32)), whole, limit);
    const Value is_fraction = ilt(power, i32(0));
    return select(ior(is_fraction, is_nan(x)), i32(0), clamped);
  }

  Value visit(Inst inst) override {
    const bool reads_double = inst.operand_count() != 0 && inst.operand(0).type() == Type::f64;
    if (inst.type() != Type::f64 && !reads_double) return copy(inst);
    std::array<Value, 3> operands{};
    for (unsigned i = 0; i < inst.operand_count(); ++i) operands.at(i) = map(inst.operand(i));
    const auto [x, y, z] = operands;
    const Value one = i64(from_double(1, Type::f64));
    switch (const Op op = inst.op()) {
      case Op::make_double: return joined(x, y);
      case Op::double_low: return resized(Type::i32, x);
      case Op::double_high: return resized(Type::i32, ushr(x, i32(32)));
      case Op::select: return select(x, y, z);
      case Op::fneg: return alu(Op::ixor, {x, i64(wide.sign())});
      case Op::fabs: return magnitude(x);
      case Op::fadd: return add(x, y);
      case Op::fmul: return multiply(x, y);
      case Op::ffma: return add(multiply(x, y), z);
      case Op::fmin:
      case Op::fmax: return extreme(op, x, y);
      case Op::fsat: return extreme(Op::fmin, extreme(Op::fmax, x, i64(0)), one);
      case Op::f2f: return reads_double ? narrow(x) : widen(x);
      case Op::b2f: return select(x, one, i64(0));
      case Op::i2f:
      case Op::u2f: return from_integer(x, op == Op::i2f);
      case Op::f2i:
      case Op::f2u: return to_integer(x, op == Op::f2i);
      default:
        if (is_comparison(op)) return compare(op, x, y);
        throw Error::internal(std::string(info(op).name) + " of doubles was not lowered",
                              inst.location());
    }
  }
};

}  // namespace

bool soften_doubles(Shader& shader, const Context& context) {
  if (context.features.has(Op::make_double) ||
      !contains(shader.code, [](Inst inst) { return inst.type() == Type::f64; }))
    return false;
  shader.code = Softener(shader, context).run();
  lower_types(shader, context);
  return true;
}

}  // namespace genslc::passes
