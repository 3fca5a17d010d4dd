// Translates SPIR-V's core arithmetic, comparisons, conversions and derivatives.

#include <limits>

#include "frontend/spirv/context.h"
#include "frontend/spirv/vectors.h"
#include "ir/expansions.h"

namespace genslc::frontend {
namespace {

// How a component-wise instruction maps to one IR operation: its operands may be swapped, and its
// result inverted.
enum class Form : uint8_t { unknown, unary, binary, swapped, inverted, swapped_inverted };

struct Mapping {
  Op op = Op::undef;
  Form form = Form::unknown;
};

// clang-format off
constexpr Mapping mapping_of(SpvOp op) {
  using enum Form;
  switch (op) {
    case SpvOpFAdd:    return {Op::fadd, binary};
    case SpvOpFMul:    return {Op::fmul, binary};
    case SpvOpFDiv:    return {Op::fdiv, binary};
    case SpvOpFMod:    return {Op::fmod, binary};
    case SpvOpFRem:    return {Op::frem, binary};
    case SpvOpFNegate: return {Op::fneg, unary};
    case SpvOpIAdd:    return {Op::iadd, binary};
    case SpvOpIMul:    return {Op::imul, binary};
    case SpvOpSDiv:    return {Op::idiv, binary};
    case SpvOpUDiv:    return {Op::udiv, binary};
    case SpvOpSMod:    return {Op::imod, binary};
    case SpvOpSRem:    return {Op::irem, binary};
    case SpvOpUMod:    return {Op::umod, binary};
    case SpvOpSNegate: return {Op::ineg, unary};

    case SpvOpBitwiseAnd: case SpvOpLogicalAnd:      return {Op::iand, binary};
    case SpvOpBitwiseOr:  case SpvOpLogicalOr:       return {Op::ior, binary};
    case SpvOpBitwiseXor: case SpvOpLogicalNotEqual: return {Op::ixor, binary};
    case SpvOpNot:        case SpvOpLogicalNot:      return {Op::inot, unary};
    case SpvOpLogicalEqual: return {Op::ixor, inverted};
    case SpvOpBitReverse:   return {Op::bit_reverse, unary};
    case SpvOpBitCount:     return {Op::bit_count, unary};

    case SpvOpIEqual:                 return {Op::ieq, binary};
    case SpvOpINotEqual:              return {Op::ine, binary};
    case SpvOpSLessThan:              return {Op::ilt, binary};
    case SpvOpSGreaterThan:           return {Op::ilt, swapped};
    case SpvOpSGreaterThanEqual:      return {Op::ige, binary};
    case SpvOpSLessThanEqual:         return {Op::ige, swapped};
    case SpvOpULessThan:              return {Op::ult, binary};
    case SpvOpUGreaterThan:           return {Op::ult, swapped};
    case SpvOpUGreaterThanEqual:      return {Op::uge, binary};
    case SpvOpULessThanEqual:         return {Op::uge, swapped};
    case SpvOpFOrdEqual:              return {Op::feq, binary};
    case SpvOpFUnordNotEqual:         return {Op::fne, binary};
    case SpvOpFOrdLessThan:           return {Op::flt, binary};
    case SpvOpFOrdGreaterThan:        return {Op::flt, swapped};
    case SpvOpFOrdGreaterThanEqual:   return {Op::fge, binary};
    case SpvOpFOrdLessThanEqual:      return {Op::fge, swapped};
    case SpvOpFUnordLessThan:         return {Op::fge, inverted};
    case SpvOpFUnordGreaterThan:      return {Op::fge, swapped_inverted};
    case SpvOpFUnordGreaterThanEqual: return {Op::flt, inverted};
    case SpvOpFUnordLessThanEqual:    return {Op::flt, swapped_inverted};

    case SpvOpConvertFToS: return {Op::f2i, unary};
    case SpvOpConvertFToU: return {Op::f2u, unary};
    case SpvOpConvertSToF: return {Op::i2f, unary};
    case SpvOpConvertUToF: return {Op::u2f, unary};
    case SpvOpSConvert:    return {Op::i2i, unary};
    case SpvOpUConvert:    return {Op::u2u, unary};

    case SpvOpDPdxCoarse: return {Op::ddx_coarse, unary};
    case SpvOpDPdyCoarse: return {Op::ddy_coarse, unary};
    case SpvOpDPdxFine:   return {Op::ddx_fine, unary};
    case SpvOpDPdyFine:   return {Op::ddy_fine, unary};
    default: return {};
  }
}
// clang-format on

class Arithmetic {
 public:
  Arithmetic(Context& context, Instruction inst) : c_(context), b_(context.b), inst_(inst) {}

  Value mapped(Mapping mapping) {
    const ir::Type type = result_type();
    if (mapping.form == Form::unary) return b_.emit(mapping.op, type, {shaped(0)});
    auto [x, y] = pair();
    if (mapping.form == Form::swapped || mapping.form == Form::swapped_inverted) std::swap(x, y);
    const Value value = b_.emit(mapping.op, type, {x, y});
    return mapping.form >= Form::inverted ? b_.inot(value) : value;
  }

  // Translates an instruction that has no direct mapping. Returns none if it is not arithmetic with
  // a numeric result.
  Value expanded() {
    switch (inst_.op()) {
      case SpvOpFSub: return subtract(Op::fadd, Op::fneg);
      case SpvOpISub: return subtract(Op::iadd, Op::ineg);
      case SpvOpShiftLeftLogical: return shift(Op::ishl);
      case SpvOpShiftRightLogical: return shift(Op::ushr);
      case SpvOpShiftRightArithmetic: return shift(Op::ishr);
      case SpvOpVectorTimesScalar:
      case SpvOpMatrixTimesScalar: return times_scalar();
      case SpvOpMatrixTimesVector:
      case SpvOpVectorTimesMatrix:
      case SpvOpMatrixTimesMatrix: return b_.alu(Op::matmul, {operand(0), operand(1)});
      case SpvOpDot: return b_.alu(Op::fdot, {operand(0), operand(1)});
      case SpvOpTranspose: return b_.alu(Op::transpose, {operand(0)});
      case SpvOpOuterProduct: return outer_product();
      case SpvOpAny: return reduce(Op::ior);
      case SpvOpAll: return reduce(Op::iand);
      case SpvOpIsNan: return is_nan();
      case SpvOpIsInf: return is_infinite();
      case SpvOpFOrdNotEqual: return ordered_unequal();
      case SpvOpFUnordEqual: return b_.inot(ordered_unequal());
      case SpvOpBitcast: return reinterpret(b_, operand(0), result_type());
      case SpvOpFConvert: return convert_float();
      case SpvOpQuantizeToF16: return quantise();
      case SpvOpBitFieldInsert:
        return b_.alu(Op::bitfield_insert, {shaped(0), shaped(1), count(2), count(3)});
      case SpvOpBitFieldSExtract:
        return b_.alu(Op::ibitfield_extract, {shaped(0), count(1), count(2)});
      case SpvOpBitFieldUExtract:
        return b_.alu(Op::ubitfield_extract, {shaped(0), count(1), count(2)});
      case SpvOpDPdx: return b_.alu(default_derivatives()[0], {shaped(0)});
      case SpvOpDPdy: return b_.alu(default_derivatives()[1], {shaped(0)});
      case SpvOpFwidth: return width(default_derivatives()[0], default_derivatives()[1]);
      case SpvOpFwidthCoarse: return width(Op::ddx_coarse, Op::ddy_coarse);
      case SpvOpFwidthFine: return width(Op::ddx_fine, Op::ddy_fine);
      default: return Value::none;
    }
  }

  // Translates an instruction with two results, such as OpIAddCarry. Returns false for any other.
  bool two_results() {
    if (inst_.op() < SpvOpIAddCarry || inst_.op() > SpvOpSMulExtended) return false;
    const Value x = operand(0);
    const Value y = operand(1);
    const ir::Type type = b_.type_of(x);
    require(type == b_.type_of(y) && type.is_int(), "operands differ in type");
    if (inst_.op() == SpvOpIAddCarry) {
      const Value sum = b_.iadd(x, y);
      c_.define_pair(inst_, sum, b_.convert(Op::b2i, type, b_.ult(sum, x)));
    } else if (inst_.op() == SpvOpISubBorrow) {
      const Value difference = b_.isub(x, y);
      c_.define_pair(inst_, difference, b_.convert(Op::b2i, type, b_.ult(x, y)));
    } else {
      const Value low = b_.imul(x, y);
      const Op high = inst_.op() == SpvOpUMulExtended ? Op::umul_high : Op::imul_high;
      c_.define_pair(inst_, low, b_.alu(high, {x, y}));
    }
    return true;
  }

 private:
  ir::Type result_type() const { return c_.types.numeric(inst_.type()); }
  Value operand(unsigned i) { return c_.values[inst_[3 + i]]; }

  // Returns an operand, and checks that it has the result's shape.
  Value shaped(unsigned i) {
    const Value value = operand(i);
    const ir::Type type = b_.type_of(value);
    require(type.rows == result_type().rows && !type.is_matrix(), "an operand has the wrong shape");
    return value;
  }
  std::array<Value, 2> pair() { return {shaped(0), shaped(1)}; }

  // Returns a bit count or offset, repeated for every component of the result.
  Value count(unsigned i) {
    return b_.splat(c_.values.index(inst_[3 + i]).value(b_), result_type().rows);
  }

  Value subtract(Op add, Op negate) {
    const auto [x, y] = pair();
    return b_.alu(add, {x, b_.alu(negate, {y})});
  }

  Value shift(Op op) {
    const auto [x, y] = pair();
    return b_.alu(op, {x, b_.convert(Op::u2u, ir::Type::i32, y)});
  }

  Value times_scalar() {
    const Value x = operand(0);
    const Value factor = operand(1);
    return make_matrix(b_, b_.type_of(x).columns,
                       [&](unsigned c) { return scale(b_, b_.column(x, c), factor); });
  }

  Value outer_product() {
    const Value column = operand(0);
    const Value row = operand(1);
    return make_matrix(b_, b_.type_of(row).rows,
                       [&](unsigned c) { return scale(b_, column, b_.extract(row, c)); });
  }

  Value reduce(Op op) {
    const Value vector = operand(0);
    Value total = b_.extract(vector, 0);
    for (unsigned i = 1; i < b_.type_of(vector).rows; ++i) {
      total = b_.alu(op, {total, b_.extract(vector, i)});
    }
    return total;
  }

  Value is_nan() {
    const Value x = shaped(0);
    b_.set_exact(true);
    return b_.alu(Op::fne, {x, x});
  }

  Value is_infinite() {
    const Value x = shaped(0);
    b_.set_exact(true);
    const Value infinity = b_.real(b_.type_of(x), std::numeric_limits<double>::infinity());
    return b_.alu(Op::feq, {b_.fabs(x), infinity});
  }

  Value ordered_unequal() {
    const auto [x, y] = pair();
    return b_.alu(Op::ior, {b_.flt(x, y), b_.flt(y, x)});
  }

  Value convert_float() {
    const ir::Type type = result_type();
    std::optional<SpvFPRoundingMode> mode = c_.module.decorations(inst_.result()).rounding;
    if (!mode && includes(b_.float_controls().rounds_to_zero, type)) mode = SpvFPRoundingModeRTZ;
    if (!mode && c_.rounds_halves_exactly && type.bits == 16) mode = SpvFPRoundingModeRTE;
    return mode ? convert_rounding(b_, shaped(0), type, static_cast<ir::Rounding>(*mode))
                : b_.emit(Op::f2f, type, {shaped(0)});
  }

  // OpQuantizeToF16. A value too small to be a normal half becomes zero.
  Value quantise() {
    const Value x = shaped(0);
    const ir::Type type = b_.type_of(x);
    const Value zero = b_.real(type, 0);
    const Value half = b_.emit(Op::pack_half, type.as_int(), {x, zero});
    const Value is_tiny = b_.flt(b_.fabs(x), b_.real(type, 0x1p-14));
    return b_.select(is_tiny, zero, b_.emit(Op::unpack_half, type, {half}));
  }

  std::array<Op, 2> default_derivatives() const {
    if (c_.options.fine_derivatives) return {Op::ddx_fine, Op::ddy_fine};
    return {Op::ddx_coarse, Op::ddy_coarse};
  }

  Value width(Op across, Op down) {
    const Value x = shaped(0);
    return b_.alu(Op::fadd, {b_.fabs(b_.alu(across, {x})), b_.fabs(b_.alu(down, {x}))});
  }

  Context& c_;
  ir::Builder& b_;
  Instruction inst_;
};

}  // namespace

bool translate_arithmetic(Context& c, Instruction inst) {
  if (inst.op() < SpvOpTranspose || inst.op() > SpvOpFwidthCoarse) return false;
  if (inst.op() >= SpvOpDPdx && !c.shader.interface.modes.has_derivatives()) {
    c.define(inst, c.b.constant(c.types.numeric(inst.type()), 0));  // Other stages have no quads.
    return true;
  }
  Arithmetic arithmetic(c, inst);
  const Mapping mapping = mapping_of(inst.op());
  const bool is_decision =
      inst.op() >= SpvOpLogicalEqual && inst.op() <= SpvOpFUnordGreaterThanEqual;
  const bool is_marked =
      inst.size() > 2 && inst[2] < c.module.id_bound() && c.module.is_exact(inst[2]);
  c.b.set_exact(is_decision ? c.may_be_precise() : is_marked || c.is_all_exact);
  const Value value =
      mapping.form != Form::unknown ? arithmetic.mapped(mapping) : arithmetic.expanded();
  c.b.set_exact(false);
  if (value == Value::none) return arithmetic.two_results();
  c.define(inst, value);
  return true;
}

}  // namespace genslc::frontend
