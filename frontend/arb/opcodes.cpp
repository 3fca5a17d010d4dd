#include "frontend/arb/opcodes.h"

#include <algorithm>

namespace genslc::frontend::arb {
namespace {

using ir::Builder;
using ir::Op;
using ir::Type;
using ir::Value;

template <Op Operation, size_t Count>
Value apply(Builder& b, const Sources& s) {
  return b.alu(Operation, std::span(s).first(Count));
}

template <Op Comparison>
Value set_if(Builder& b, const Sources& s) {
  return b.convert(Op::b2f, Type::f32, apply<Comparison, 2>(b, s));
}

Value xyz(Builder& b, Value v) {
  return b.vec({b.extract(v, 0), b.extract(v, 1), b.extract(v, 2)});
}

Value move(Builder&, const Sources& s) { return s[0]; }
Value subtract(Builder& b, const Sources& s) { return b.fsub(s[0], s[1]); }
Value multiply_add(Builder& b, const Sources& s) { return b.fadd(b.fmul(s[0], s[1]), s[2]); }
Value interpolate(Builder& b, const Sources& s) { return b.alu(Op::flrp, {s[2], s[1], s[0]}); }
Value inverse_root(Builder& b, const Sources& s) { return b.alu(Op::frsq, {b.fabs(s[0])}); }
Value dot3(Builder& b, const Sources& s) { return b.alu(Op::fdot, {xyz(b, s[0]), xyz(b, s[1])}); }

Value homogeneous_dot(Builder& b, const Sources& s) {
  const Value product = dot3(b, s);
  return b.fadd(product, b.extract(s[1], 3));
}

Value compare(Builder& b, const Sources& s) {
  return b.select(b.flt(s[0], b.real(b.type_of(s[0]), 0)), s[1], s[2]);
}

Value cross(Builder& b, const Sources& s) {
  const Value v = b.alu(Op::fcross, {xyz(b, s[0]), xyz(b, s[1])});
  return b.vec({b.extract(v, 0), b.extract(v, 1), b.extract(v, 2), b.f32(1)});
}

Value distance_vector(Builder& b, const Sources& s) {
  return b.vec(
      {b.f32(1), b.extract(b.fmul(s[0], s[1]), 1), b.extract(s[0], 2), b.extract(s[1], 3)});
}

Value cosine_and_sine(Builder& b, const Sources& s) {
  return b.vec({b.alu(Op::fcos, {s[0]}), b.alu(Op::fsin, {s[0]}), b.f32(0), b.f32(1)});
}

Value split_exponential(Builder& b, const Sources& s) {
  return b.vec({b.alu(Op::fexp2, {b.alu(Op::ffloor, {s[0]})}), b.alu(Op::ffract, {s[0]}),
                b.alu(Op::fexp2, {s[0]}), b.f32(1)});
}

Value split_logarithm(Builder& b, const Sources& s) {
  const Value size = b.fabs(s[0]);
  const Value logarithm = b.alu(Op::flog2, {size});
  const Value exponent = b.alu(Op::ffloor, {logarithm});
  return b.vec({exponent, b.fmul(size, b.alu(Op::fexp2, {b.fneg(exponent)})), logarithm, b.f32(1)});
}

// The LIT instruction, for which 0 to the power 0 is 1.
Value lighting(Builder& b, const Sources& s) {
  const Value zero = b.f32(0);
  const Value one = b.f32(1);
  const Value limit = b.f32(128);
  const Value diffuse = b.extract(s[0], 0);
  const Value not_too_low = b.alu(Op::fmax, {b.extract(s[0], 3), b.fneg(limit)});
  const Value exponent = b.fmin(not_too_low, limit);
  const Value power = b.alu(Op::fpow, {b.fmax(b.extract(s[0], 1), zero), exponent});
  const Value specular = b.select(b.alu(Op::feq, {exponent, zero}), one, power);
  return b.vec({one, b.fmax(diffuse, zero), b.select(b.flt(zero, diffuse), specular, zero), one});
}

using enum Opcode::Stages;

// clang-format off
constexpr Opcode opcodes[] = {
    {"ABS", both,     "v",   apply<Op::fabs, 1>},
    {"ADD", both,     "vv",  apply<Op::fadd, 2>},
    {"CMP", fragment, "vvv", compare},
    {"COS", fragment, "s",   apply<Op::fcos, 1>},
    {"DP3", both,     "vv",  dot3},
    {"DP4", both,     "vv",  apply<Op::fdot, 2>},
    {"DPH", both,     "vv",  homogeneous_dot},
    {"DST", both,     "vv",  distance_vector},
    {"EX2", both,     "s",   apply<Op::fexp2, 1>},
    {"EXP", vertex,   "s",   split_exponential},
    {"FLR", both,     "v",   apply<Op::ffloor, 1>},
    {"FRC", both,     "v",   apply<Op::ffract, 1>},
    {"LG2", both,     "s",   apply<Op::flog2, 1>},
    {"LIT", both,     "v",   lighting},
    {"LOG", vertex,   "s",   split_logarithm},
    {"LRP", fragment, "vvv", interpolate},
    {"MAD", both,     "vvv", multiply_add},
    {"MAX", both,     "vv",  apply<Op::fmax, 2>},
    {"MIN", both,     "vv",  apply<Op::fmin, 2>},
    {"MOV", both,     "v",   move},
    {"MUL", both,     "vv",  apply<Op::fmul, 2>},
    {"POW", both,     "ss",  apply<Op::fpow, 2>},
    {"RCP", both,     "s",   apply<Op::frcp, 1>},
    {"RSQ", both,     "s",   inverse_root},
    {"SCS", fragment, "s",   cosine_and_sine},
    {"SGE", both,     "vv",  set_if<Op::fge>},
    {"SIN", fragment, "s",   apply<Op::fsin, 1>},
    {"SLT", both,     "vv",  set_if<Op::flt>},
    {"SUB", both,     "vv",  subtract},
    {"SWZ", both,     "x",   move},
    {"XPD", both,     "vv",  cross},
};
// clang-format on

}  // namespace

const Opcode* find_opcode(std::string_view name, ir::Stage stage) {
  const Opcode* found = std::ranges::find(opcodes, name, &Opcode::name);
  const Opcode::Stages wanted = stage == ir::Stage::vertex ? vertex : fragment;
  return found != std::end(opcodes) && (found->stages & wanted) != 0 ? found : nullptr;
}

}  // namespace genslc::frontend::arb
