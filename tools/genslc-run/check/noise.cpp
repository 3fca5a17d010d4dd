#include "tools/genslc-run/check/noise.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace genslc::tools {
namespace {

using ir::Op;

// Vulkan allows division, roots and powers errors of this order.
constexpr double units_in_last_place = 4;
// genslc computes inverse trigonometry with a short polynomial. Vulkan allows an error of 4096
// units in the last place.
constexpr double inverse_trigonometry_error = 0x1p-14;

double unit_of(ir::Type type) {
  return type.bits == 16 ? 0x1p-10 : type.bits == 32 ? 0x1p-23 : 0x1p-52;
}

bool never_rounds(Op op) {
  return is_one_of(op, Op::fneg, Op::fabs, Op::fsat, Op::fsign, Op::fmin, Op::fmax, Op::ffloor,
                   Op::fceil, Op::ftrunc, Op::fround_even, Op::ffract, Op::b2f, Op::unpack_half,
                   Op::frexp_significand, Op::ldexp);
}

// A sum or product with few significant bits was almost certainly exact, in any order of
// evaluation. Such results get no noise, so that floor(2.0 * 3.0) is checked as strictly as an
// integer.
bool seems_exact(Op op, uint64_t bits, ir::Type type) {
  const bool rounds_correctly = is_one_of(op, Op::fadd, Op::fmul, Op::ffma, Op::flrp, Op::fdot,
                                          Op::fcross, Op::matmul, Op::transpose) ||
                                has(op, ir::converts_number | ir::reinterprets_bits) ||
                                !has(op, ir::computes);
  return rounds_correctly && (bits & (type.bits == 16 ? 0xF : 0x3FF)) == 0;
}

}  // namespace

// Returns a number between -1 and 1. It is never near zero, so that a single run shows most of a
// value's sensitivity.
double Noise::signed_unit() {
  const uint64_t bits = random_();
  return (0.25 + 0.75 * static_cast<double>(bits >> 48) / 65536) * ((bits & 1) != 0 ? 1 : -1);
}

double Noise::perturbed(double value, double magnitude, ir::Type type) {
  if (!is_on_) return value;
  const double reach = units_in_last_place * unit_of(type) * magnitude;
  // Shaders often have special cases at whole numbers, which random noise would seldom hit exactly.
  const double whole = std::nearbyint(value);
  if (std::abs(whole - value) <= reach && random_() % 2 == 0) return whole;
  return value + signed_unit() * reach;
}

uint64_t Noise::rounded(ir::Inst inst, uint64_t bits) {
  const Op op = inst.op();
  if (!is_on_ || never_rounds(op)) return bits;
  const ir::Type type = inst.type().scalar();
  const double value = ir::to_double(bits, type);
  // GLSL promises nothing about NaN and infinity.
  if (!std::isfinite(value))
    return undefined_values_ == UndefinedValues::often_nan ? bits : undefined(type, bits);
  if (seems_exact(op, bits, type)) return bits;
  if (is_one_of(op, Op::fasin, Op::facos, Op::fatan, Op::fatan2)) {
    return ir::from_double(value + signed_unit() * inverse_trigonometry_error, type);
  }
  // These functions have an absolute error, not a relative one, where the result is small.
  const bool has_floor = is_one_of(op, Op::fsin, Op::fcos, Op::ftan, Op::flog, Op::flog2);
  double magnitude = std::max(std::abs(value), has_floor ? 1.0 : 0.0);
  // These functions round their exponent first, which magnifies the error.
  if ((op == Op::fpow || op == Op::fexp) && value > 0) magnitude *= 1 + std::abs(std::log2(value));
  return ir::from_double(perturbed(value, magnitude, type), type);
}

uint64_t Noise::undefined(ir::Type type, uint64_t usual) {
  if (!is_on_) return usual;
  const bool is_small = undefined_values_ != UndefinedValues::any_size;
  if (!type.is_float()) {
    const uint64_t bits = random_();
    return (is_small ? bits % 4 : bits >> random_() % 64) & type.mask();
  }
  if (undefined_values_ == UndefinedValues::often_nan && random_() % 2 == 0)
    return ir::from_double(NAN, type);
  const int exponent = is_small ? 0 : static_cast<int>(random_() % 32) - 16;
  return ir::from_double(std::ldexp(signed_unit(), exponent), type);
}

std::vector<unsigned> Noise::order(unsigned count, unsigned group) {
  std::vector<unsigned> groups(count / group);
  std::iota(groups.begin(), groups.end(), 0);
  if (is_on_) std::ranges::shuffle(groups, random_);
  std::vector<unsigned> order;
  groups.push_back(groups.size());  // An incomplete group stays last.
  for (unsigned i = 0; i < count; ++i) order.push_back(groups[i / group] * group + i % group);
  return order;
}

}  // namespace genslc::tools
