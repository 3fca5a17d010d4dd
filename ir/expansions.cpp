#include "ir/expansions.h"

namespace genslc::ir {
namespace {

// `sum` is x + y or x - y, and has overflowed if it is not on the side of x that it should be.
Value saturated(Builder& b, Value x, Value sum, Value should_fall) {
  const Type type = b.type_of(x);
  const Value overflows = b.alu(Op::ixor, {b.ilt(sum, x), should_fall});
  const Value most = b.constant(type, type.mask() >> 1);
  return b.select(overflows, b.select(should_fall, b.inot(most), most), sum);
}

}  // namespace

Value add_saturating(Builder& b, Value x, Value y, bool is_signed) {
  if (!is_signed) return b.iadd(b.alu(Op::umin, {x, b.inot(y)}), y);
  const Value sum = b.iadd(x, y);
  return saturated(b, x, sum, b.ilt(y, b.constant(b.type_of(y), 0)));
}

Value subtract_saturating(Builder& b, Value x, Value y, bool is_signed) {
  if (!is_signed) return b.isub(b.alu(Op::umax, {x, y}), y);
  const Value difference = b.isub(x, y);
  return saturated(b, x, difference, b.ilt(b.constant(b.type_of(y), 0), y));
}

Value average(Builder& b, Value x, Value y, bool is_signed, bool rounds_up) {
  const Value one = b.constant(b.type_of(x).of(Type::i32), 1);
  const Value half = b.alu(is_signed ? Op::ishr : Op::ushr, {b.alu(Op::ixor, {x, y}), one});
  return rounds_up ? b.isub(b.ior(x, y), half) : b.iadd(b.iand(x, y), half);
}

Value distance(Builder& b, Value x, Value y, bool is_signed) {
  const Value high = b.alu(is_signed ? Op::imax : Op::umax, {x, y});
  return b.isub(high, b.alu(is_signed ? Op::imin : Op::umin, {x, y}));
}

Value any_in_quad(Builder& b, Value condition) {
  const Value votes = b.emit(Op::ballot, Type::i32, {condition});
  const Value lane =
      b.emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::subgroup_invocation)});
  return b.ine(b.iand(b.ushr(votes, b.iand(lane, b.i32(~3))), b.i32(0xF)), b.i32(0));
}

Value shading_rate(Builder& b) {
  // A side is 1, 2 or 4.
  const auto logarithm = [&](uint32_t axis) {
    return b.ushr(b.emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::pixel_size), axis}),
                  b.i32(1));
  };
  const Value of_width = b.ishl(logarithm(0), b.i32(2));
  return b.ior(of_width, logarithm(1));
}

Value invocation_id_in_quads(Builder& b, const Modes& modes) {
  const auto [width, height, depth] = modes.workgroup_size;
  if (width % 2 != 0 || height % 2 != 0)
    throw Error::invalid("derivatives in quads need a workgroup of even width and height");
  const Value index =
      b.emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::local_invocation_index)});
  const Value one = b.i32(1);
  const Value quad = b.ushr(index, b.i32(2));
  const Value column = b.alu(Op::umod, {quad, b.i32(width / 2)});
  const Value x = b.ior(b.ishl(column, one), b.iand(index, one));
  const Value row_of_quads = b.alu(Op::udiv, {quad, b.i32(width / 2)});
  const Value row = b.ior(b.ishl(row_of_quads, one), b.iand(b.ushr(index, one), one));
  if (depth == 1) return b.vec({x, row, b.i32(0)});
  const Value y = b.alu(Op::umod, {row, b.i32(height)});
  return b.vec({x, y, b.alu(Op::udiv, {row, b.i32(height)})});
}

}  // namespace genslc::ir
