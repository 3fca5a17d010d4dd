// The integer dot products of SPIR-V 1.6. Those of four bytes are operations of the IR, and the
// others are multiplications and additions.

#include "frontend/spirv/context.h"
#include "frontend/spirv/vectors.h"
#include "ir/expansions.h"

namespace genslc::frontend {
namespace {

Value widened(ir::Builder& b, Value x, bool is_signed, ir::Type type) {
  return b.convert(is_signed ? Op::i2i : Op::u2u, type, x);
}

Value sum_of_products(ir::Builder& b, Op dot, Value first, Value second, ir::Type type) {
  Value sum = b.constant(type, 0);
  for (unsigned i = 0; i < b.type_of(first).rows; ++i) {
    const Value factor = widened(b, b.extract(first, i), has_signed_bytes(dot, 0), type);
    sum = b.iadd(sum,
                 b.imul(factor, widened(b, b.extract(second, i), has_signed_bytes(dot, 1), type)));
  }
  return sum;
}

}  // namespace

bool translate_dot_product(Context& c, Instruction inst) {
  // In SPIR-V's order.
  constexpr Op dots[] = {Op::sdot4,     Op::udot4,     Op::sudot4,
                         Op::sdot4_sat, Op::udot4_sat, Op::sudot4_sat};
  if (inst.op() < SpvOpSDot || inst.op() > SpvOpSUDotAccSat) return false;
  ir::Builder& b = c.b;
  const Op dot = dots[inst.op() - SpvOpSDot], wrapping = dots[(inst.op() - SpvOpSDot) % 3];
  const bool is_signed = has_signed_bytes(dot, 0);
  const ir::Type type = c.types.numeric(inst.type());
  Value first = c.values[inst[3]], second = c.values[inst[4]];
  const Value start = dot != wrapping ? c.values[inst[5]] : b.constant(type, 0);
  const ir::Type factor = b.type_of(first);
  require(type.is_int() && type.is_scalar() && factor.is_int() && factor == b.type_of(second) &&
              (!factor.is_scalar() || factor == ir::Type::i32) && b.type_of(start) == type,
          "a dot product has the wrong types");
  const bool is_of_bytes = factor.is_scalar() || factor == ir::Type::i8.vector(4);
  if (is_of_bytes) {
    first = reinterpret(b, first, ir::Type::i32);
    second = reinterpret(b, second, ir::Type::i32);
  }
  if (is_of_bytes && type.bits == 32) {
    c.define(inst, b.alu(dot, {first, second, start}));
    return true;
  }
  const Value sum = is_of_bytes
                        ? widened(b, b.alu(wrapping, {first, second, b.i32(0)}), is_signed, type)
                        : sum_of_products(b, dot, first, second, type);
  // A product or partial sum that overflows is undefined, so only the last addition saturates.
  c.define(inst, dot != wrapping ? add_saturating(b, sum, start, is_signed) : sum);
  return true;
}

}  // namespace genslc::frontend
