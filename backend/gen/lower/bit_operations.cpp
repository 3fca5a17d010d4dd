// Bit fields and half-float conversions, for targets that have no instructions for them.

#include "backend/gen/lower/bit_operations.h"

namespace genslc::backend {
namespace {

using namespace passes;

constexpr int dropped_bits = 23 - 10;     // Of a float's fraction, in a half.
constexpr int rebias = (127 - 15) << 23;  // Between their exponents, in a float.
constexpr int least_normal_half = 1 << 10;
constexpr int infinite_half = 0x7C00;
constexpr int infinite_float = 0x7F800000;

Value masked(Builder& b, Value x, uint32_t mask) { return b.iand(x, b.i32(mask)); }

// A shift's count wraps at 32.
Value low_ones(Builder& b, Value count) {
  const Value ones = b.iadd(b.ishl(b.i32(1), count), b.i32(-1));
  return b.select(b.ult(count, b.i32(32)), ones, b.i32(-1));
}

Value signed_field(Builder& b, Value x, Value offset, Value count) {
  const Value spare = b.isub(b.i32(32), count);
  const Value field = b.ishr(b.ishl(x, b.isub(spare, offset)), spare);
  return b.select(b.ieq(count, b.i32(0)), b.i32(0), field);
}

// A mask with alternate runs of ones and zeros of this length, starting with ones at bit 0.
uint32_t alternate_runs(unsigned length) { return UINT32_MAX / ((1U << length) + 1); }

Value reversed(Builder& b, Value x) {
  for (unsigned length = 1; length < 32; length *= 2) {
    const Value down = masked(b, b.ushr(x, b.i32(length)), alternate_runs(length));
    x = b.ior(b.ishl(masked(b, x, alternate_runs(length)), b.i32(length)), down);
  }
  return x;
}

Value count_ones(Builder& b, Value x) {
  for (unsigned length = 1; length < 32; length *= 2) {
    const Value upper = masked(b, b.ushr(x, b.i32(length)), alternate_runs(length));
    x = b.iadd(masked(b, x, alternate_runs(length)), upper);
  }
  return x;
}

// Rounds to nearest even. A carry out of the fraction gives the next exponent, or infinity.
Value to_half(Builder& b, Value x) {
  const Value bits = b.convert(Op::bitcast, Type::i32, x);
  const Value size = masked(b, bits, 0x7FFFFFFF);
  const Value odd = masked(b, b.ushr(size, b.i32(dropped_bits)), 1);
  const Value rounded = b.iadd(b.iadd(size, b.i32((1 << (dropped_bits - 1)) - 1 - rebias)), odd);
  const Value normal =
      b.alu(Op::umin, {b.ushr(rounded, b.i32(dropped_bits)), b.i32(infinite_half)});
  const Value steps = b.alu(Op::fround_even, {b.fmul(b.fabs(x), b.f32(0x1p24))});
  const Value small = b.convert(Op::f2i, Type::i32, steps);
  const Value is_small = b.ult(size, b.i32(rebias + (least_normal_half << dropped_bits)));
  const Value number = b.select(is_small, small, normal);
  const Value is_nan = b.ult(b.i32(infinite_float), size);
  const Value half = b.select(is_nan, b.i32(infinite_half | least_normal_half / 2), number);
  return b.ior(masked(b, b.ushr(bits, b.i32(16)), 0x8000), half);
}

Value from_half(Builder& b, Value half) {
  const Value size = masked(b, half, 0x7FFF);
  const Value is_finite = b.ult(size, b.i32(infinite_half));
  const Value bias = b.select(is_finite, b.i32(rebias), b.i32(int64_t{2} * rebias));
  const Value normal = b.iadd(b.ishl(size, b.i32(dropped_bits)), bias);
  const Value steps = b.fmul(b.convert(Op::i2f, Type::f32, size), b.f32(0x1p-24));
  const Value small = b.convert(Op::bitcast, Type::i32, steps);
  const Value bits = b.select(b.ult(size, b.i32(least_normal_half)), small, normal);
  return b.convert(Op::bitcast, Type::f32, b.ior(b.ishl(masked(b, half, 0x8000), b.i32(16)), bits));
}

}  // namespace

Value lower_bit_operation(Rewriter& b, Inst inst) {
  std::array<Value, 4> in;
  for (unsigned i = 0; i < inst.operand_count(); ++i) in[i] = b.map(inst.operand(i));
  const Value x = in[0];
  switch (inst.op()) {
    case Op::bitfield_insert: {
      const Value mask = b.ishl(low_ones(b, in[3]), in[2]);
      const Value changes = b.alu(Op::ixor, {b.ishl(in[1], in[2]), x});
      return b.alu(Op::ixor, {b.iand(changes, mask), x});
    }
    case Op::ibitfield_extract: return signed_field(b, x, in[1], in[2]);
    case Op::ubitfield_extract: {
      const Value mask = low_ones(b, in[2]);
      return b.iand(b.ushr(x, in[1]), mask);
    }
    case Op::bit_reverse: return reversed(b, x);
    case Op::bit_count: return count_ones(b, x);
    case Op::find_lsb: return b.alu(Op::ufind_msb, {b.iand(x, b.alu(Op::ineg, {x}))});
    case Op::pack_half: {
      const Value low = to_half(b, x);
      return b.ior(b.ishl(to_half(b, in[1]), b.i32(16)), low);
    }
    default: return from_half(b, x);
  }
}

}  // namespace genslc::backend
