// Translates the GLSL.std.450 instruction set.

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

#include "frontend/spirv/context.h"
#include "frontend/spirv/matrices.h"
#include "frontend/spirv/vectors.h"

namespace genslc::frontend {
namespace {

// The operation with the same operands and meaning, or undef.
// clang-format off
constexpr Op same_operation(uint32_t function) {
  switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven:   return Op::fround_even;
    case GLSLstd450Trunc:       return Op::ftrunc;
    case GLSLstd450Floor:       return Op::ffloor;
    case GLSLstd450Ceil:        return Op::fceil;
    case GLSLstd450Fract:       return Op::ffract;
    case GLSLstd450FAbs:        return Op::fabs;
    case GLSLstd450SAbs:        return Op::iabs;
    case GLSLstd450FSign:       return Op::fsign;
    case GLSLstd450SSign:       return Op::isign;
    case GLSLstd450Sin:         return Op::fsin;
    case GLSLstd450Cos:         return Op::fcos;
    case GLSLstd450Tan:         return Op::ftan;
    case GLSLstd450Asin:        return Op::fasin;
    case GLSLstd450Acos:        return Op::facos;
    case GLSLstd450Atan:        return Op::fatan;
    case GLSLstd450Atan2:       return Op::fatan2;
    case GLSLstd450Pow:         return Op::fpow;
    case GLSLstd450Exp:         return Op::fexp;
    case GLSLstd450Log:         return Op::flog;
    case GLSLstd450Exp2:        return Op::fexp2;
    case GLSLstd450Log2:        return Op::flog2;
    case GLSLstd450Sqrt:        return Op::fsqrt;
    case GLSLstd450InverseSqrt: return Op::frsq;
    case GLSLstd450NMin:
    case GLSLstd450FMin:        return Op::fmin;
    case GLSLstd450NMax:
    case GLSLstd450FMax:        return Op::fmax;
    case GLSLstd450SMin:        return Op::imin;
    case GLSLstd450SMax:        return Op::imax;
    case GLSLstd450UMin:        return Op::umin;
    case GLSLstd450UMax:        return Op::umax;
    case GLSLstd450FMix:        return Op::flrp;
    case GLSLstd450Fma:         return Op::ffma;
    case GLSLstd450Cross:       return Op::fcross;
    case GLSLstd450FindILsb:    return Op::find_lsb;
    case GLSLstd450FindSMsb:    return Op::ifind_msb;
    case GLSLstd450FindUMsb:    return Op::ufind_msb;
    default:                    return Op::undef;
  }
}
// clang-format on

// Floats packed into the fields of one 32-bit integer.
struct Normalised {
  unsigned bits;
  bool is_signed;

  unsigned count() const { return 32 / bits; }
  double largest() const { return (1U << (bits - (is_signed ? 1 : 0))) - 1; }
};

class Call {
 public:
  Call(Context& context, Instruction inst) : c_(context), b_(context.b), inst_(inst) {}

  void translate() {
    switch (inst_[4]) {
      case GLSLstd450Modf:
      case GLSLstd450Frexp: {
        const Pointer target = c_.pointer(inst_[6]);
        const auto [result, stored] = split(*target.type);
        c_.memory.store(target, stored);
        return c_.define(inst_, result);
      }
      case GLSLstd450InterpolateAtCentroid:
      case GLSLstd450InterpolateAtSample:
      case GLSLstd450InterpolateAtOffset: return c_.define(inst_, interpolate());
      case GLSLstd450ModfStruct:
      case GLSLstd450FrexpStruct: {
        const Type& pair = c_.types[inst_.type()];
        require(pair.members.size() == 2, "a result is not a pair");
        const auto [first, second] = split(*pair.members[1].type);
        return c_.define_pair(inst_, first, second);
      }
      default: {
        type_ = c_.types.numeric(inst_.type());
        const Op op = same_operation(inst_[4]);
        // NMin, NMax and NClamp specify their result for a NaN, so they must be exact.
        const bool was_exact = b_.exact();
        b_.set_exact(was_exact || (inst_[4] >= GLSLstd450NMin && inst_[4] <= GLSLstd450NClamp));
        c_.define(inst_, op != Op::undef ? direct(op) : expanded());
        return b_.set_exact(was_exact);
      }
    }
  }

 private:
  Value any_argument(unsigned i) { return c_.values[inst_[5 + i]]; }
  Value argument(unsigned i, unsigned rows) {
    const Value value = any_argument(i);
    const ir::Type type = b_.type_of(value);
    require(type.rows == rows && !type.is_matrix(), "an argument has the wrong shape");
    return value;
  }
  Value argument(unsigned i) { return argument(i, type_.rows); }
  Value number(double value) { return b_.real(type_, value); }
  Value apply(Op op, Value x) { return b_.alu(op, {x}); }

  Value interpolate() {
    const Pointer input = c_.pointer(inst_[5]);
    require(input.space == Pointer::Space::varying && input.type->is(Type::Kind::numeric) &&
                !input.type->ir.is_matrix() && c_.shader.stage() == ir::Stage::fragment,
            "an interpolation of what is not a fragment input");
    DirectVaryings& varyings = c_.direct_varyings;
    if (inst_[4] == GLSLstd450InterpolateAtCentroid)
      return varyings.interpolate(input, Op::load_input, {});
    if (inst_[4] == GLSLstd450InterpolateAtSample) {
      return varyings.interpolate(input, Op::interpolate_at_sample,
                                  std::array{c_.values.index(inst_[6]).value(b_)});
    }
    const Value offset = b_.convert(Op::f2f, ir::Type::f32, argument(1, 2));
    return varyings.interpolate(input, Op::interpolate_at_offset,
                                std::array{b_.extract(offset, 0), b_.extract(offset, 1)});
  }

  Value direct(Op op) {
    std::array<Value, 3> arguments;
    const size_t count = ir::info(op).signature.size() - 2;
    for (unsigned i = 0; i < count; ++i) arguments[i] = argument(i);
    return b_.emit(op, type_, std::span(arguments).first(count));
  }

  Value expanded() {
    switch (inst_[4]) {
      case GLSLstd450Radians: return times(argument(0), std::numbers::pi / 180);
      case GLSLstd450Degrees: return times(argument(0), 180 / std::numbers::pi);
      case GLSLstd450Ldexp: return b_.alu(Op::ldexp, {argument(0), exponent(argument(1))});
      case GLSLstd450Sinh: return hyperbolic(-1);
      case GLSLstd450Cosh: return hyperbolic(1);
      case GLSLstd450Tanh: return tanh();
      case GLSLstd450Asinh: return asinh();
      case GLSLstd450Acosh: return log_of_sum_with_root(argument(0), -1);
      case GLSLstd450Atanh: return atanh();
      case GLSLstd450NClamp:
      case GLSLstd450FClamp: return clamp(Op::fmin, Op::fmax);
      case GLSLstd450SClamp: return clamp(Op::imin, Op::imax);
      case GLSLstd450UClamp: return clamp(Op::umin, Op::umax);
      case GLSLstd450Step:
        return b_.convert(Op::b2f, type_, b_.alu(Op::fge, {argument(1), argument(0)}));
      case GLSLstd450SmoothStep: return smoothstep();
      case GLSLstd450Length: return length(any_argument(0));
      case GLSLstd450Distance: return distance();
      case GLSLstd450Normalize:
        return apply(type_.is_scalar() ? Op::fsign : Op::fnormalize, argument(0));
      case GLSLstd450FaceForward: return face_forward();
      case GLSLstd450Reflect: return reflect();
      case GLSLstd450Refract: return refract();
      case GLSLstd450Determinant: return determinant(b_, any_argument(0));
      case GLSLstd450MatrixInverse: return inverse(b_, any_argument(0));
      case GLSLstd450PackSnorm4x8: return pack({8, true});
      case GLSLstd450PackUnorm4x8: return pack({8, false});
      case GLSLstd450PackSnorm2x16: return pack({16, true});
      case GLSLstd450PackUnorm2x16: return pack({16, false});
      case GLSLstd450UnpackSnorm4x8: return unpack({8, true});
      case GLSLstd450UnpackUnorm4x8: return unpack({8, false});
      case GLSLstd450UnpackSnorm2x16: return unpack({16, true});
      case GLSLstd450UnpackUnorm2x16: return unpack({16, false});
      case GLSLstd450PackHalf2x16: return pack_halves();
      case GLSLstd450UnpackHalf2x16: return unpack_halves();
      case GLSLstd450PackDouble2x32:
      case GLSLstd450UnpackDouble2x32: return reinterpret(b_, any_argument(0), type_);
      default: throw ir::Error::unsupported(fmt::format("GLSL.std.450 function {}", inst_[4]));
    }
  }

  // The IR's exponents have 32 bits. A wider one is clamped, which does not change the result: it
  // overflows or underflows either way.
  Value exponent(Value power) {
    const ir::Type type = b_.type_of(power);
    if (type.bits == 64) {
      power = b_.alu(Op::imax, {power, b_.constant(type, INT32_MIN)});
      power = b_.alu(Op::imin, {power, b_.constant(type, INT32_MAX)});
    }
    return b_.convert(Op::i2i, ir::Type::i32, power);
  }

  // Returns the two results of modf or frexp. `second` is the type of the second.
  std::array<Value, 2> split(const Type& second) {
    const Value x = any_argument(0);
    if (inst_[4] == GLSLstd450Frexp || inst_[4] == GLSLstd450FrexpStruct) {
      require(second.ir.is_int(), "an exponent is not an integer");
      const Value power = b_.convert(Op::frexp_exponent, ir::Type::i32, x);
      return {apply(Op::frexp_significand, x), b_.convert(Op::i2i, second.ir, power)};
    }
    const Value whole = apply(Op::ftrunc, x);
    return {b_.fsub(x, whole), whole};
  }

  Value times(Value x, double factor) { return b_.fmul(x, b_.real(b_.type_of(x), factor)); }
  Value plus(Value x, double term) { return b_.fadd(x, b_.real(b_.type_of(x), term)); }
  Value dot(Value x, Value y) { return b_.alu(type_.is_scalar() ? Op::fmul : Op::fdot, {x, y}); }
  Value length(Value x) { return apply(b_.type_of(x).is_scalar() ? Op::fabs : Op::flength, x); }
  Value between(Value x, double low, double high) {
    const Value raised = b_.fmax(x, b_.real(b_.type_of(x), low));
    return b_.fmin(raised, b_.real(b_.type_of(x), high));
  }

  Value hyperbolic(int sign) {
    const Value x = argument(0);
    const Value rising = apply(Op::fexp, x);
    const Value falling = apply(Op::fexp, b_.fneg(x));
    return times(b_.fadd(rising, sign < 0 ? b_.fneg(falling) : falling), 0.5);
  }

  // Clamps the argument. Past the limit the result rounds to one, and the exponential would soon
  // overflow.
  Value tanh() {
    const double limit = type_.bits == 16 ? 4.2 : 10;
    const Value x = between(argument(0), -limit, limit);
    const Value power = apply(Op::fexp2, times(x, 2 * std::numbers::log2e));
    return b_.alu(Op::fdiv, {plus(power, -1), plus(power, 1)});
  }

  Value log_of_sum_with_root(Value x, double term) {
    return apply(Op::flog, b_.fadd(x, apply(Op::fsqrt, plus(b_.fmul(x, x), term))));
  }

  Value asinh() {
    const Value x = argument(0);
    return b_.alu(Op::fmul, {apply(Op::fsign, x), log_of_sum_with_root(b_.fabs(x), 1)});
  }

  Value atanh() {
    const Value x = argument(0);
    return times(apply(Op::flog, b_.alu(Op::fdiv, {plus(x, 1), plus(b_.fneg(x), 1)})), 0.5);
  }

  Value clamp(Op minimum, Op maximum) {
    return b_.alu(minimum, {b_.alu(maximum, {argument(0), argument(1)}), argument(2)});
  }

  Value smoothstep() {
    const auto [low, high, x] = std::array{argument(0), argument(1), argument(2)};
    const Value t = apply(Op::fsat, b_.alu(Op::fdiv, {b_.fsub(x, low), b_.fsub(high, low)}));
    return b_.alu(Op::fmul, {b_.fmul(t, t), plus(times(t, -2), 3)});
  }

  Value distance() {
    const Value from = any_argument(0);
    return length(b_.fsub(from, argument(1, b_.type_of(from).rows)));
  }

  Value face_forward() {
    const auto [normal, incident, reference] = std::array{argument(0), argument(1), argument(2)};
    const Value faces = b_.alu(Op::flt, {dot(reference, incident), b_.real(type_.scalar(), 0)});
    return b_.alu(Op::select, {b_.splat(faces, type_.rows), normal, b_.fneg(normal)});
  }

  Value reflect() {
    const auto [incident, normal] = std::array{argument(0), argument(1)};
    return b_.fadd(incident, scale(b_, normal, times(dot(normal, incident), -2)));
  }

  Value refract() {
    const auto [incident, normal] = std::array{argument(0), argument(1)};
    const Value eta = b_.convert(Op::f2f, type_, argument(2, 1));
    const Value cosine = dot(normal, incident);
    const Value sine_squared = plus(b_.fneg(b_.fmul(cosine, cosine)), 1);
    const Value k = plus(b_.fneg(b_.fmul(b_.fmul(eta, eta), sine_squared)), 1);
    const Value bend = b_.alu(Op::fadd, {b_.fmul(eta, cosine), apply(Op::fsqrt, k)});
    const Value along = scale(b_, incident, eta);
    const Value refracted = b_.fsub(along, scale(b_, normal, bend));
    const Value is_total = b_.flt(k, b_.real(type_.scalar(), 0));
    return b_.alu(Op::select, {b_.splat(is_total, type_.rows), number(0), refracted});
  }

  Value pack(Normalised format) {
    const Value x = argument(0, format.count());
    const Value limited = format.is_signed ? between(x, -1, 1) : apply(Op::fsat, x);
    const Value rounded = apply(Op::fround_even, times(limited, format.largest()));
    const Value fields = b_.convert(format.is_signed ? Op::f2i : Op::f2u, ir::Type::i32, rounded);
    Value packed = Value::none;
    for (unsigned i = 0; i < format.count(); ++i) {
      Value field = b_.extract(fields, i);
      if (format.is_signed && i + 1 < format.count()) {
        field = b_.iand(field, b_.i32((1 << format.bits) - 1));
      }
      packed = i == 0 ? field : b_.ior(packed, b_.ishl(field, b_.i32(i * format.bits)));
    }
    return packed;
  }

  Value unpack(Normalised format) {
    const Value packed = argument(0, 1);
    const Op extract = format.is_signed ? Op::ibitfield_extract : Op::ubitfield_extract;
    const Value fields = make_vector(b_, format.count(), [&](unsigned i) {
      return b_.alu(extract, {packed, b_.i32(int64_t{i} * format.bits), b_.i32(format.bits)});
    });
    const Value whole = b_.convert(format.is_signed ? Op::i2f : Op::u2f, ir::Type::f32, fields);
    const Value scaled = b_.fdiv(whole, b_.real(b_.type_of(whole), format.largest()));
    return format.is_signed ? b_.fmax(scaled, b_.real(b_.type_of(scaled), -1)) : scaled;
  }

  Value pack_halves() {
    const Value x = argument(0, 2);
    return b_.emit(Op::pack_half, ir::Type::i32, {b_.extract(x, 0), b_.extract(x, 1)});
  }

  Value unpack_halves() {
    const Value packed = argument(0, 1);
    const Value halves = b_.vec({packed, b_.ushr(packed, b_.i32(16))});
    return b_.convert(Op::unpack_half, ir::Type::f32, halves);
  }

  Context& c_;
  ir::Builder& b_;
  Instruction inst_;
  ir::Type type_;
};

// SPV_AMD_shader_trinary_minmax numbers min3, max3 and mid3 from 1, each for three kinds of number.
void translate_trinary(Context& c, Instruction inst) {
  constexpr std::pair<Op, Op> kinds[] = {
      {Op::fmin, Op::fmax}, {Op::umin, Op::umax}, {Op::imin, Op::imax}};
  const uint32_t number = inst[4] - 1;
  require(number < 9, "no such extended instruction");
  const auto [min, max] = kinds[number % 3];
  const auto apply = [&](Op op, Value a, Value b) { return c.b.emit(op, c.b.type_of(a), {a, b}); };
  const Value x = c.values[inst[5]], y = c.values[inst[6]], z = c.values[inst[7]];
  if (number < 6) {
    const Op op = number < 3 ? min : max;
    return c.define(inst, apply(op, apply(op, x, y), z));
  }
  const Value low = apply(min, x, y), high = apply(max, x, y);
  c.define(inst, apply(max, low, apply(min, high, z)));
}

}  // namespace

bool translate_extended(Context& c, Instruction inst) {
  if (inst.op() != SpvOpExtInst && inst.op() != SpvOpExtInstWithForwardRefsKHR) return false;
  const std::string_view set = c.module.instruction_set(inst[3]);
  if (set == "GLSL.std.450") {
    c.b.set_exact(c.may_be_precise());
    Call(c, inst).translate();
    c.b.set_exact(false);
  } else if (set == "SPV_AMD_shader_trinary_minmax") {
    translate_trinary(c, inst);
  } else if (c.module.is_debug_line(inst)) {
    c.b.set_location(c.module.location(inst));
  } else if (!set.starts_with("NonSemantic.") && set != "OpenCL.DebugInfo.100") {
    throw ir::Error::unsupported(fmt::format("the instruction set {}", set));
  }
  return true;
}

}  // namespace genslc::frontend
