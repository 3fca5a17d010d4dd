// The opcode table. Where GLSL leaves a result undefined, evaluation gives what Gen hardware does.

#include "ir/op.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <concepts>
#include <unordered_map>

#include "ir/fields.h"

namespace genslc::ir {

// The operands of one evaluation, read as float, signed or unsigned.
class Arguments {
 public:
  Arguments(Type result, std::span<const uint64_t> bits, std::span<const Type> types)
      : result_(result), bits_(bits), types_(types) {}

  double f(unsigned i) const { return to_double(bits_[i], types_[i]); }
  int64_t s(unsigned i) const { return to_signed(bits_[i], types_[i]); }
  uint64_t u(unsigned i) const { return bits_[i]; }
  unsigned size() const { return result_.bits; }
  unsigned shift() const { return u(1) & (size() - 1); }
  uint64_t sign_bit() const { return uint64_t{1} << (size() - 1); }

 private:
  Type result_;
  std::span<const uint64_t> bits_;
  std::span<const Type> types_;
};

// A result before its conversion to the result type: a real to round, or bits to truncate.
class Number {
 public:
  Number(double real) : real_(real), is_real_(true) {}
  Number(std::integral auto bits) : bits_(static_cast<uint64_t>(bits)) {}

  uint64_t as(Type type) const { return is_real_ ? from_double(real_, type) : bits_ & type.mask(); }

 private:
  double real_ = 0;
  uint64_t bits_ = 0;
  bool is_real_ = false;
};

namespace {

using X = const Arguments&;
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

// Rounds an intermediate value to the result type, for operations that the hardware does in steps.
double rounded(X x, double real) {
  const Type type{Base::floating, static_cast<uint8_t>(x.size())};
  return to_double(from_double(real, type), type);
}

Number fused_multiply_add(X x) {
  if (x.size() != 32) return std::fma(x.f(0), x.f(1), x.f(2));
  return double{std::fma(float(x.f(0)), float(x.f(1)), float(x.f(2)))};
}

// The fraction of a tiny negative number would round up to 1, so it is kept just below.
Number fraction(X x) {
  const double exact = x.f(0) - std::floor(x.f(0));
  if (rounded(x, exact) != 1) return exact;
  return from_double(1, {Base::floating, static_cast<uint8_t>(x.size())}) - 1;
}

Number float_to_signed(X x) {
  const double limit = std::ldexp(1.0, static_cast<int>(x.size()) - 1);
  if (std::isnan(x.f(0))) return 0;
  if (x.f(0) >= limit) return x.sign_bit() - 1;
  return static_cast<int64_t>(std::max(x.f(0), -limit));
}

Number float_to_unsigned(X x) {
  if (x.f(0) >= std::ldexp(1.0, static_cast<int>(x.size()))) return ~uint64_t{0};
  return x.f(0) > 0 ? static_cast<uint64_t>(x.f(0)) : 0;
}

Number signed_quotient(X x) {
  if (x.s(1) == 0) return x.s(0) < 0 ? x.sign_bit() : x.sign_bit() - 1;
  return x.s(1) == -1 ? -x.u(0) : static_cast<uint64_t>(x.s(0) / x.s(1));
}

int64_t signed_remainder(X x) {
  if (x.s(1) == 0) return x.s(0);
  return x.s(1) == -1 ? 0 : x.s(0) % x.s(1);
}

Number signed_modulus(X x) {
  const int64_t remainder = signed_remainder(x);
  return remainder != 0 && (remainder < 0) != (x.s(1) < 0) ? remainder + x.s(1) : remainder;
}

uint64_t low_bits(uint64_t count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

Number insert_bits(X x) {
  const unsigned offset = x.u(2) & (x.size() - 1);
  const uint64_t field = low_bits(x.u(3)) << offset;
  return (x.u(0) & ~field) | ((x.u(1) << offset) & field);
}

Number extract_signed_bits(X x) {
  const uint64_t count = std::min<uint64_t>(x.u(2), x.size());
  if (count == 0) return 0;
  return to_signed(x.s(0) >> x.shift(), {Base::integer, static_cast<uint8_t>(count)});
}

Number reverse_bits(X x) {
  uint64_t reversed = 0;
  for (unsigned i = 0; i < x.size(); ++i) reversed = reversed << 1 | (x.u(0) >> i & 1);
  return reversed;
}

int highest_bit(uint64_t bits) { return static_cast<int>(std::bit_width(bits)) - 1; }

Number significand(X x) {
  int ignored = 0;
  return std::frexp(x.f(0), &ignored);
}

Number exponent(X x) {
  int power = 0;
  std::frexp(x.f(0), &power);
  return power;
}

Number pack_halves(X x) {
  return from_double(x.f(0), Type::f16) | from_double(x.f(1), Type::f16) << 16;
}

template <Op Dot>
Number dot_of_bytes(X x) {
  const auto byte = [&](unsigned factor, unsigned index) -> int64_t {
    const auto bits = static_cast<uint8_t>(x.u(factor) >> 8 * index);
    return has_signed_bytes(Dot, factor) ? static_cast<int8_t>(bits) : bits;
  };
  constexpr bool is_signed = has_signed_bytes(Dot, 0);
  int64_t sum = is_signed ? x.s(2) : static_cast<int64_t>(x.u(2));
  for (unsigned i = 0; i < 4; ++i) sum += byte(0, i) * byte(1, i);
  if (!is_saturating_dot4(Dot)) return sum;
  return std::clamp<int64_t>(sum, INT32_MIN, is_signed ? INT32_MAX : int64_t{UINT32_MAX});
}

uint64_t flushed(uint64_t bits, Type type) {
  const uint64_t exponent = from_double(HUGE_VAL, type);
  return (bits & exponent) == 0 ? bits & ~(type.mask() >> 1) : bits;
}

// Combinations of properties that many rows share.
constexpr uint32_t frame = structural | shapes_region | has_effect;
constexpr uint32_t moves = pure | computes | moves_components;
constexpr uint32_t algebra = pure | computes | vector_algebra;
constexpr uint32_t alu = pure | computes | componentwise;
constexpr uint32_t symmetric = alu | commutative;
constexpr uint32_t math = alu | uses_math_unit;
constexpr uint32_t long_math = alu | needs_sequence;
constexpr uint32_t float_test = alu | compares_floats;
constexpr uint32_t integer_test = alu | compares_integers;
constexpr uint32_t integer = alu | integer_arithmetic;
constexpr uint32_t long_integer = integer | needs_sequence;
constexpr uint32_t bit_work = alu | manipulates_bits;
constexpr uint32_t converts = alu | converts_number;
constexpr uint32_t packs = alu | reinterprets_bits;
constexpr uint32_t stage_io = has_index | stage_specific;
constexpr uint32_t urb = stage_io | urb_operation;
constexpr uint32_t local = has_index | names_local;
constexpr uint32_t memory = has_index | names_memory;
constexpr uint32_t texture = has_index | names_texture;
constexpr uint32_t image = has_index | names_image;
constexpr uint32_t writes = has_effect | writes_memory;

constexpr std::string_view texture_signature = "?:?????????";

}  // namespace

// clang-format off
constexpr OpInfo op_table[op_count] = {
    {Op::constant, "constant", "?:",  pure},
    {Op::undef,    "undef",    "?:",  pure},
    {Op::if_,      "if",       "-:b", frame},
    {Op::else_,    "else",     "-:",  frame},
    {Op::loop,     "loop",     "-:",  frame},
    {Op::block,    "block",    "-:",  frame},
    {Op::end,      "end",      "-:",  frame},
    {Op::exit,     "exit",     "-:*", frame},
    {Op::repeat,   "repeat",   "-:*", frame},
    {Op::param,    "param",    "?:T", structural},
    {Op::result,   "result",   "?:",  structural},

    {Op::vec,        "vec",        "?:*",  moves},
    {Op::extract,    "extract",    "?:?",  moves | has_index},
    {Op::matrix,     "matrix",     "F:*",  moves},
    {Op::column,     "column",     "F:?",  moves | has_index},
    {Op::fdot,       "fdot",       "F:??", algebra | commutative},
    {Op::flength,    "flength",    "F:?",  algebra},
    {Op::fnormalize, "fnormalize", "F:F",  algebra},
    {Op::fcross,     "fcross",     "F:FF", algebra},
    {Op::matmul,     "matmul",     "F:??", algebra},
    {Op::transpose,  "transpose",  "F:?",  algebra},

    {Op::fadd,  "fadd",  "F:FF",  symmetric, [](X x) -> Number { return x.f(0) + x.f(1); }},
    {Op::fmul,  "fmul",  "F:FF",  symmetric, [](X x) -> Number { return x.f(0) * x.f(1); }},
    {Op::fdiv,  "fdiv",  "F:FF",  alu,       [](X x) -> Number { return x.f(0) / x.f(1); }},
    {Op::ffma,  "ffma",  "F:FFF", symmetric, fused_multiply_add},
    {Op::flrp,  "flrp",  "F:FFF", alu,       [](X x) -> Number { return x.f(0) * (1 - x.f(2)) + x.f(1) * x.f(2); }},
    {Op::fneg,  "fneg",  "F:F",   alu,       [](X x) -> Number { return x.u(0) ^ x.sign_bit(); }},
    {Op::fabs,  "fabs",  "F:F",   alu,       [](X x) -> Number { return x.u(0) & ~x.sign_bit(); }},
    {Op::fsat,  "fsat",  "F:F",   alu,       [](X x) -> Number { return x.f(0) > 0 ? std::min(x.f(0), 1.0) : 0.0; }},
    {Op::fsign, "fsign", "F:F",   alu,       [](X x) -> Number { return x.f(0) == 0 ? x.f(0) : std::copysign(1.0, x.f(0)); }},
    {Op::fmin,  "fmin",  "F:FF",  symmetric, [](X x) -> Number { return x.u(x.f(0) < x.f(1) || std::isnan(x.f(1)) ? 0 : 1); }},
    {Op::fmax,  "fmax",  "F:FF",  symmetric, [](X x) -> Number { return x.u(x.f(0) >= x.f(1) || std::isnan(x.f(1)) ? 0 : 1); }},
    {Op::ffloor,      "ffloor",      "F:F", alu, [](X x) -> Number { return std::floor(x.f(0)); }},
    {Op::fceil,       "fceil",       "F:F", alu, [](X x) -> Number { return std::ceil(x.f(0)); }},
    {Op::ftrunc,      "ftrunc",      "F:F", alu, [](X x) -> Number { return std::trunc(x.f(0)); }},
    {Op::fround_even, "fround_even", "F:F", alu, [](X x) -> Number { return std::nearbyint(x.f(0)); }},
    {Op::ffract,      "ffract",      "F:F", alu, fraction},
    {Op::fmod,   "fmod",   "F:FF", alu, [](X x) -> Number { return x.f(0) - x.f(1) * std::floor(rounded(x, x.f(0) / x.f(1))); }},
    {Op::frem,   "frem",   "F:FF", alu, [](X x) -> Number { return x.f(0) - x.f(1) * std::trunc(rounded(x, x.f(0) / x.f(1))); }},
    {Op::frcp,  "frcp",  "F:F",  math, [](X x) -> Number { return 1 / x.f(0); }},
    {Op::frsq,  "frsq",  "F:F",  math, [](X x) -> Number { return 1 / std::sqrt(x.f(0)); }},
    {Op::fsqrt, "fsqrt", "F:F",  math, [](X x) -> Number { return std::sqrt(x.f(0)); }},
    {Op::fexp2, "fexp2", "F:F",  math, [](X x) -> Number { return std::exp2(x.f(0)); }},
    {Op::flog2, "flog2", "F:F",  math, [](X x) -> Number { return std::log2(x.f(0)); }},
    {Op::fexp,  "fexp",  "F:F",  math, [](X x) -> Number { return std::exp(x.f(0)); }},
    {Op::flog,  "flog",  "F:F",  math, [](X x) -> Number { return std::log(x.f(0)); }},
    {Op::fpow,  "fpow",  "F:FF", math, [](X x) -> Number { return std::pow(x.f(0), x.f(1)); }},
    {Op::fsin,  "fsin",  "F:F",  math, [](X x) -> Number { return std::sin(x.f(0)); }},
    {Op::fcos,  "fcos",  "F:F",  math, [](X x) -> Number { return std::cos(x.f(0)); }},
    {Op::ftan,   "ftan",   "F:F",  long_math, [](X x) -> Number { return std::tan(x.f(0)); }},
    {Op::fasin,  "fasin",  "F:F",  long_math, [](X x) -> Number { return std::asin(x.f(0)); }},
    {Op::facos,  "facos",  "F:F",  long_math, [](X x) -> Number { return std::acos(x.f(0)); }},
    {Op::fatan,  "fatan",  "F:F",  long_math, [](X x) -> Number { return std::atan(x.f(0)); }},
    {Op::fatan2, "fatan2", "F:FF", long_math, [](X x) -> Number { return std::atan2(x.f(0), x.f(1)); }},
    {Op::ldexp,  "ldexp",  "F:Fi", long_math, [](X x) -> Number { return std::ldexp(x.f(0), static_cast<int>(x.s(1))); }},
    {Op::frexp_significand, "frexp_significand", "F:F", long_math, significand},
    {Op::frexp_exponent,    "frexp_exponent",    "I:f", long_math, exponent},

    {Op::flt, "flt", "b:ff", float_test,               [](X x) -> Number { return x.f(0) < x.f(1); }},
    {Op::fge, "fge", "b:ff", float_test,               [](X x) -> Number { return x.f(0) >= x.f(1); }},
    {Op::feq, "feq", "b:ff", float_test | commutative, [](X x) -> Number { return x.f(0) == x.f(1); }},
    {Op::fne, "fne", "b:ff", float_test | commutative, [](X x) -> Number { return x.f(0) != x.f(1); }},
    {Op::ilt, "ilt", "b:ii", integer_test,               [](X x) -> Number { return x.s(0) < x.s(1); }},
    {Op::ige, "ige", "b:ii", integer_test,               [](X x) -> Number { return x.s(0) >= x.s(1); }},
    {Op::ult, "ult", "b:ii", integer_test,               [](X x) -> Number { return x.u(0) < x.u(1); }},
    {Op::uge, "uge", "b:ii", integer_test,               [](X x) -> Number { return x.u(0) >= x.u(1); }},
    {Op::ieq, "ieq", "b:ii", integer_test | commutative, [](X x) -> Number { return x.u(0) == x.u(1); }},
    {Op::ine, "ine", "b:ii", integer_test | commutative, [](X x) -> Number { return x.u(0) != x.u(1); }},

    {Op::iadd,  "iadd",  "I:II", integer | commutative, [](X x) -> Number { return x.u(0) + x.u(1); }},
    {Op::imul,  "imul",  "I:II", integer | commutative, [](X x) -> Number { return x.u(0) * x.u(1); }},
    {Op::ineg,  "ineg",  "I:I",  integer,               [](X x) -> Number { return -x.u(0); }},
    {Op::iabs,  "iabs",  "I:I",  integer,               [](X x) -> Number { return x.s(0) < 0 ? -x.u(0) : x.u(0); }},
    {Op::isign, "isign", "I:I",  integer,               [](X x) -> Number { return std::clamp<int64_t>(x.s(0), -1, 1); }},
    {Op::imin,  "imin",  "I:II", integer | commutative, [](X x) -> Number { return std::min(x.s(0), x.s(1)); }},
    {Op::imax,  "imax",  "I:II", integer | commutative, [](X x) -> Number { return std::max(x.s(0), x.s(1)); }},
    {Op::umin,  "umin",  "I:II", integer | commutative, [](X x) -> Number { return std::min(x.u(0), x.u(1)); }},
    {Op::umax,  "umax",  "I:II", integer | commutative, [](X x) -> Number { return std::max(x.u(0), x.u(1)); }},
    {Op::idiv,      "idiv",      "I:II", long_integer,               signed_quotient},
    {Op::udiv,      "udiv",      "I:II", long_integer,               [](X x) -> Number { return x.u(1) != 0 ? x.u(0) / x.u(1) : ~uint64_t{0}; }},
    {Op::umod,      "umod",      "I:II", long_integer,               [](X x) -> Number { return x.u(1) != 0 ? x.u(0) % x.u(1) : x.u(0); }},
    {Op::imod,      "imod",      "I:II", long_integer,               signed_modulus},
    {Op::irem,      "irem",      "I:II", long_integer,               [](X x) -> Number { return signed_remainder(x); }},
    {Op::imul_high, "imul_high", "I:II", long_integer | commutative, [](X x) -> Number { return int64_t(Wide{x.s(0)} * x.s(1) >> x.size()); }},
    {Op::umul_high, "umul_high", "I:II", long_integer | commutative, [](X x) -> Number { return uint64_t(UnsignedWide{x.u(0)} * x.u(1) >> x.size()); }},
    {Op::imul_32x16, "imul_32x16", "I:II", integer, [](X x) -> Number { return x.s(0) * int16_t(x.u(1)); }},
    {Op::umul_32x16, "umul_32x16", "I:II", integer, [](X x) -> Number { return x.u(0) * uint16_t(x.u(1)); }},
    {Op::sdot4,      "sdot4",      "I:III", integer | commutative, dot_of_bytes<Op::sdot4>},
    {Op::udot4,      "udot4",      "I:III", integer | commutative, dot_of_bytes<Op::udot4>},
    {Op::sudot4,     "sudot4",     "I:III", integer,               dot_of_bytes<Op::sudot4>},
    {Op::sdot4_sat,  "sdot4_sat",  "I:III", integer | commutative, dot_of_bytes<Op::sdot4_sat>},
    {Op::udot4_sat,  "udot4_sat",  "I:III", integer | commutative, dot_of_bytes<Op::udot4_sat>},
    {Op::sudot4_sat, "sudot4_sat", "I:III", integer,               dot_of_bytes<Op::sudot4_sat>},
    {Op::iand, "iand", "?:TT", symmetric, [](X x) -> Number { return x.u(0) & x.u(1); }},
    {Op::ior,  "ior",  "?:TT", symmetric, [](X x) -> Number { return x.u(0) | x.u(1); }},
    {Op::ixor, "ixor", "?:TT", symmetric, [](X x) -> Number { return x.u(0) ^ x.u(1); }},
    {Op::inot, "inot", "?:T",  alu,       [](X x) -> Number { return ~x.u(0); }},
    {Op::ishl, "ishl", "I:Ii", bit_work, [](X x) -> Number { return x.u(0) << x.shift(); }},
    {Op::ishr, "ishr", "I:Ii", bit_work, [](X x) -> Number { return x.s(0) >> x.shift(); }},
    {Op::ushr, "ushr", "I:Ii", bit_work, [](X x) -> Number { return x.u(0) >> x.shift(); }},
    {Op::bitfield_insert,   "bitfield_insert",   "I:IIii", bit_work, insert_bits},
    {Op::ibitfield_extract, "ibitfield_extract", "I:Iii",  bit_work, extract_signed_bits},
    {Op::ubitfield_extract, "ubitfield_extract", "I:Iii",  bit_work, [](X x) -> Number { return x.u(0) >> x.shift() & low_bits(x.u(2)); }},
    {Op::bit_reverse,       "bit_reverse",       "I:I",    bit_work, reverse_bits},
    {Op::bit_count,  "bit_count",  "I:i",  bit_work, [](X x) -> Number { return std::popcount(x.u(0)); }},
    {Op::find_lsb,   "find_lsb",   "I:i",  bit_work, [](X x) -> Number { return x.u(0) != 0 ? std::countr_zero(x.u(0)) : -1; }},
    {Op::ifind_msb,  "ifind_msb",  "I:i",  bit_work, [](X x) -> Number { return highest_bit(x.s(0) < 0 ? ~x.s(0) : x.s(0)); }},
    {Op::ufind_msb,  "ufind_msb",  "I:i",  bit_work, [](X x) -> Number { return highest_bit(x.u(0)); }},
    {Op::extract_i8, "extract_i8", "I:Ii", bit_work, [](X x) -> Number { return int8_t(x.u(0) >> (x.u(1) * 8 & 63)); }},
    {Op::extract_u8, "extract_u8", "I:Ii", bit_work, [](X x) -> Number { return uint8_t(x.u(0) >> (x.u(1) * 8 & 63)); }},
    {Op::extract_i16, "extract_i16", "I:Ii", bit_work, [](X x) -> Number { return int16_t(x.u(0) >> (x.u(1) * 16 & 63)); }},
    {Op::extract_u16, "extract_u16", "I:Ii", bit_work, [](X x) -> Number { return uint16_t(x.u(0) >> (x.u(1) * 16 & 63)); }},
    {Op::select, "select", "?:bTT", alu, [](X x) -> Number { return x.u(0) != 0 ? x.u(1) : x.u(2); }},

    {Op::f2f, "f2f", "F:f", converts, [](X x) -> Number { return x.f(0); }},
    {Op::f2i, "f2i", "I:f", converts, float_to_signed},
    {Op::f2u, "f2u", "I:f", converts, float_to_unsigned},
    {Op::i2f, "i2f", "F:i", converts, [](X x) -> Number { return x.size() == 32 ? float(x.s(0)) : double(x.s(0)); }},
    {Op::u2f, "u2f", "F:i", converts, [](X x) -> Number { return x.size() == 32 ? float(x.u(0)) : double(x.u(0)); }},
    {Op::i2i, "i2i", "I:i", converts, [](X x) -> Number { return x.s(0); }},
    {Op::u2u, "u2u", "I:i", converts, [](X x) -> Number { return x.u(0); }},
    {Op::b2f, "b2f", "F:b", converts, [](X x) -> Number { return double(x.u(0)); }},
    {Op::b2i, "b2i", "I:b", converts, [](X x) -> Number { return x.u(0); }},
    {Op::bitcast,   "bitcast",   "?:?",  packs, [](X x) -> Number { return x.u(0); }},
    {Op::pack_half, "pack_half", "I:ff", packs, pack_halves},
    {Op::unpack_half, "unpack_half", "F:i",  packs, [](X x) -> Number { return to_double(x.u(0), Type::f16); }},
    {Op::make_double, "make_double", "F:ii", packs, [](X x) -> Number { return x.u(0) | x.u(1) << 32; }},
    {Op::double_low, "double_low", "I:f", packs, [](X x) -> Number { return x.u(0); }},
    {Op::double_high, "double_high", "I:f", packs, [](X x) -> Number { return x.u(0) >> 32; }},

    {Op::ddx_coarse, "ddx_coarse", "F:F", pure | componentwise | convergent},
    {Op::ddy_coarse, "ddy_coarse", "F:F", pure | componentwise | convergent},
    {Op::ddx_fine,   "ddx_fine",   "F:F", pure | componentwise | convergent},
    {Op::ddy_fine,   "ddy_fine",   "F:F", pure | componentwise | convergent},

    {Op::load_input,            "load_input",            "?:",   has_index | pure},
    {Op::store_output,          "store_output",          "-:?",  has_index | has_effect},
    {Op::load_system,           "load_system",           "?:",   has_index | pure},
    {Op::interpolate_at_offset, "interpolate_at_offset", "F:??", stage_io | pure},
    {Op::interpolate_at_sample, "interpolate_at_sample", "F:i",  stage_io | pure},
    {Op::load_vertex_input,     "load_vertex_input",     "?:i",  stage_io | pure},
    {Op::load_patch_output,     "load_patch_output",     "?:i",  stage_io | reads_memory},
    {Op::store_patch_output,    "store_patch_output",    "-:i?", stage_io | writes},
    {Op::emit_vertex,           "emit_vertex",           "-:",   stage_io | has_effect},
    {Op::end_primitive,         "end_primitive",         "-:",   stage_io | has_effect},
    {Op::input_handle,          "input_handle",          "I:I",  urb | pure},
    {Op::own_input_handle,      "own_input_handle",      "I:I",  urb | pure},
    {Op::read_entry,            "read_entry",            "?:??", urb | pure},
    {Op::reread_entry,          "reread_entry",          "?:??", urb | reads_memory},
    {Op::release_entries,       "release_entries",       "-:*",  urb | has_effect},
    {Op::first_entry,           "first_entry",           "I:I",  urb | has_effect},
    {Op::fill_entry,            "fill_entry",            "I:*",  urb | has_effect},
    {Op::write_entry,           "write_entry",           "-:*",  urb | has_effect},

    {Op::load_local,    "load_local",    "?:?",    local | reads_memory},
    {Op::store_local,   "store_local",   "-:??",   local | writes},
    {Op::reset_local,   "reset_local",   "-:",     local | has_effect},
    {Op::load_constant, "load_constant", "?:??",   memory | pure},
    {Op::load,          "load",          "?:??",   memory | reads_memory},
    {Op::store,         "store",         "-:???",  memory | writes},
    {Op::atomic,        "atomic",        "?:??T?", memory | writes | reads_memory},
    {Op::buffer_size,   "buffer_size",   "I:?",    memory | pure},

    {Op::tex,           "tex",           texture_signature, texture | pure | convergent},
    {Op::tex_bias,      "tex_bias",      texture_signature, texture | pure | convergent},
    {Op::tex_lod,       "tex_lod",       texture_signature, texture | pure},
    {Op::tex_grad,      "tex_grad",      texture_signature, texture | pure},
    {Op::tex_gather,    "tex_gather",    texture_signature, texture | pure},
    {Op::tex_fetch,     "tex_fetch",     texture_signature, texture | pure},
    {Op::tex_query_lod, "tex_query_lod", texture_signature, texture | pure | convergent},
    {Op::tex_size,      "tex_size",      texture_signature, texture | pure},
    {Op::tex_levels,    "tex_levels",    texture_signature, texture | pure},
    {Op::tex_samples,   "tex_samples",   texture_signature, texture | pure},

    {Op::image_load,   "image_load",   "?:??",   image | reads_memory},
    {Op::image_store,  "image_store",  "-:???",  image | writes},
    {Op::image_atomic, "image_atomic", "?:??T?", image | writes | reads_memory},

    {Op::ballot,         "ballot",         "I:b",  subgroup_operation | convergent},
    {Op::shuffle,        "shuffle",        "?:Ti", subgroup_operation | convergent},
    {Op::reduce,         "reduce",         "?:T",  subgroup_operation | convergent},
    {Op::inclusive_scan, "inclusive_scan", "?:T",  subgroup_operation | convergent},
    {Op::exclusive_scan, "exclusive_scan", "?:T",  subgroup_operation | convergent},

    {Op::barrier,   "barrier",   "-:",  writes | convergent},
    {Op::fence,     "fence",     "-:",  writes},
    {Op::clock,     "clock",     "I:",  has_effect},
    {Op::load_target, "load_target", "?:", has_index | reads_memory},
    {Op::demote,    "demote",    "-:b", has_effect},
    {Op::terminate, "terminate", "-:b", has_effect},
    {Op::is_helper, "is_helper", "b:",  0},
};
// clang-format on

static_assert(std::ranges::all_of(op_table, [](const OpInfo& entry) {
  return entry.op == static_cast<Op>(&entry - op_table);
}));

std::optional<Op> find_op(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, Op> ops;
    for (const OpInfo& entry : op_table) ops.emplace(entry.name, entry.op);
    return ops;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Op> combiner_of(Atomic atomic) {
  switch (atomic) {
    case Atomic::add: return Op::iadd;
    case Atomic::exchange:
    case Atomic::compare_exchange: return std::nullopt;
    default: return find_op(name_of(atomic));
  }
}

uint64_t identity_of(Op combiner, Type type) {
  switch (combiner) {
    case Op::imul: return 1;
    case Op::fmul: return from_double(1, type);
    case Op::fmin: return from_double(HUGE_VAL, type);
    case Op::fmax: return from_double(-HUGE_VAL, type);
    case Op::imin: return type.mask() >> 1;
    case Op::imax: return (type.mask() >> 1) + 1;
    case Op::umin:
    case Op::iand: return type.mask();
    default: return 0;
  }
}

uint64_t evaluate(Op op, Type result, std::span<const uint64_t> bits, std::span<const Type> types) {
  return info(op).evaluate(Arguments(result, bits, types)).as(result);
}

uint64_t evaluate(Op op, Type result, std::span<const uint64_t> bits, std::span<const Type> types,
                  FloatControls controls) {
  if ((controls.flushes_denormals | controls.rounds_to_zero) == 0 || op == Op::select ||
      (has(op, reinterprets_bits) && op != Op::pack_half))
    return evaluate(op, result, bits, types);
  std::array<uint64_t, 4> operands{};
  for (size_t i = 0; i < bits.size(); ++i)
    operands[i] =
        includes(controls.flushes_denormals, types[i]) ? flushed(bits[i], types[i]) : bits[i];
  const bool rounds = is_one_of(op, Op::fadd, Op::fmul, Op::ffma, Op::f2f, Op::i2f, Op::u2f);
  if (includes(controls.rounds_to_zero, op == Op::pack_half ? Type::f16
                                        : rounds            ? result
                                                            : Type::none))
    std::fesetround(FE_TOWARDZERO);
  const uint64_t value = evaluate(op, result, operands, types);
  std::fesetround(FE_TONEAREST);
  return includes(controls.flushes_denormals, result) ? flushed(value, result) : value;
}

}  // namespace genslc::ir
