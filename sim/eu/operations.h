// What each opcode computes, for all of an instruction's lanes at once. Floats are computed in
// their own type. Integers are computed in 64 bits, so that saturation can see an overflow.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include "sim/eu/step.h"
#include "sim/trap.h"

namespace genslc::sim {

template <class T>
using Lanes = std::array<T, max_lanes>;

// How many of the four channels of a source a dot product reads.
constexpr unsigned dot_product_terms(gen::Opcode opcode, unsigned source) {
  if (opcode == gen::Opcode::dph) return 3 + source;
  return opcode == gen::Opcode::dp4 ? 4 : opcode == gen::Opcode::dp3 ? 3 : 2;
}

template <class T>
bool holds(gen::Condition condition, T a, T b) {
  switch (condition) {
    case gen::Condition::eq: return a == b;
    case gen::Condition::ne: return a != b;
    case gen::Condition::gt: return a > b;
    case gen::Condition::ge: return a >= b;
    case gen::Condition::lt: return a < b;
    case gen::Condition::le: return a <= b;
    case gen::Condition::unordered: return std::isunordered(a, b);
    default: throw Trap("this condition is not supported");
  }
}

template <class T>
class Operations {
 public:
  // `chosen` has the lanes in which a predicated `sel` takes src0.
  Operations(const gen::Instruction& in, const Lanes<T>* sources, uint32_t chosen, Lanes<T>& result)
      : in_(in), src_(sources), chosen_(chosen), result_(result) {}

  void run() {
    using enum gen::Opcode;
    switch (in_.opcode) {
      case mov:
      case f32to16:
      case f16to32: return map([](T a) { return a; });
      case sel: return select();
      case csel: return map([&](T a, T b, T c) { return holds(in_.condition, c, T{0}) ? a : b; });
      default: break;
    }
    if constexpr (std::floating_point<T>) {
      run_float();
    } else {
      run_integer();
    }
  }

  // The ALT floating-point mode, which assembly programs use, has no infinities. Its roots and its
  // logarithm ignore the operand's sign.
  void run_in_alternate_mode() {
    using Function = gen::MathFunction;
    switch (in_.function) {
      case Function::log: map([](T a) { return std::log2(std::abs(a)); }); break;
      case Function::sqrt: map([](T a) { return std::sqrt(std::abs(a)); }); break;
      case Function::rsq: map([](T a) { return 1 / std::sqrt(Wide{std::abs(a)}); }); break;
      case Function::pow: map([](T a, T b) { return std::pow(std::abs(a), b); }); break;
      default: run();
    }
    constexpr T largest = std::numeric_limits<T>::max();
    for (unsigned i = 0; i < in_.exec_size; ++i)
      result_[i] = std::clamp(result_[i], -largest, largest);
  }

 private:
  using Wide = std::conditional_t<std::same_as<T, float>, double, T>;

  template <class Function>
  void map(Function function) {
    const Lanes<T>* __restrict s = src_;
    T* __restrict result = result_.data();
    for (unsigned i = 0, count = in_.exec_size; i < count; ++i) {
      if constexpr (std::invocable<Function, T>) {
        result[i] = function(s[0][i]);
      } else if constexpr (std::invocable<Function, T, T>) {
        result[i] = function(s[0][i], s[1][i]);
      } else if constexpr (std::invocable<Function, T, T, T>) {
        result[i] = function(s[0][i], s[1][i], s[2][i]);
      } else {
        result[i] = function(s[0][i], s[1][i], s[2][i], s[3][i], s[4][i]);
      }
    }
  }

  // With a condition, `sel` picks the operand that is not a NaN.
  void select() {
    if (in_.condition != gen::Condition::none)
      return map([&](T a, T b) { return holds(in_.condition, a, b) || std::isnan(b) ? a : b; });
    for (unsigned i = 0; i < in_.exec_size; ++i) result_[i] = src_[!(chosen_ >> i & 1)][i];
  }

  // The product of two floats is exact in a double, and that is faster than calling fma().
  static T fused(T a, T b, T c) {
    if constexpr (std::same_as<T, float>) return static_cast<double>(a) * b + c;
    return std::fma(a, b, c);
  }

  // The result is always below 1, even for a tiny negative argument.
  static T fraction(T a) { return std::min(a - std::floor(a), std::nextafter(T{1}, T{0})); }

  void run_float() {
    using enum gen::Opcode;
    switch (in_.opcode) {
      case add: return map([](T a, T b) { return a + b; });
      case mul: return map([](T a, T b) { return a * b; });
      case mad: return map([](T a, T b, T c) { return fused(b, c, a); });
      case mac:
      case line: return map([](T a, T b, T c) { return fused(a, b, c); });
      case lrp: return map([](T t, T a, T b) { return Wide{t} * a + (1 - Wide{t}) * b; });
      case pln: return map([](T p, T x, T q, T y, T r) { return Wide{p} * x + Wide{q} * y + r; });
      case frc: return map(fraction);
      case rndu: return map([](T a) { return std::ceil(a); });
      case rndd: return map([](T a) { return std::floor(a); });
      case rndz: return map([](T a) { return std::trunc(a); });
      case rnde: return map([](T a) { return roundeven(a); });
      case dp4:
      case dph:
      case dp3:
      case dp2: return dot_products();
      case math: return run_float_math();
      default: throw Trap("this instruction does not work on floats");
    }
  }

  // All four lanes of a group get the same result.
  void dot_products() {
    for (unsigned first = 0; first + 4 <= in_.exec_size; first += 4) {
      Wide sum = in_.opcode == gen::Opcode::dph ? src_[1][first + 3] : -Wide{0};
      for (unsigned i = first; i < first + dot_product_terms(in_.opcode, 0); ++i)
        sum += Wide{src_[0][i]} * src_[1][i];
      std::fill_n(&result_[first], 4, sum);
    }
  }

  void run_float_math() {
    using Function = gen::MathFunction;
    switch (in_.function) {
      case Function::inv: return map([](T a) { return 1 / a; });
      case Function::log: return map([](T a) { return std::log2(a); });
      case Function::exp: return map([](T a) { return std::exp2(a); });
      case Function::sqrt: return map([](T a) { return std::sqrt(a); });
      case Function::rsq: return map([](T a) { return 1 / std::sqrt(Wide{a}); });
      case Function::sin: return map([](T a) { return std::sin(a); });
      case Function::cos: return map([](T a) { return std::cos(a); });
      case Function::fdiv: return map([](T a, T b) { return a / b; });
      case Function::pow:  // 2 to the power of b * log2 |a|, so 0 to the power of 0 is NaN.
        return map([](T a, T b) -> T { return a == 0 && b == 0 ? NAN : std::pow(std::abs(a), b); });
      default: throw Trap("R11: integer division has float sources");
    }
  }

  void run_integer() {
    using enum gen::Opcode;
    using U = uint64_t;
    const unsigned bits = 8 * size_of(in_.src[0].type);
    const unsigned count_mask = bits == 64 || size_of(in_.dst.type) == 8 ? 63 : 31;
    const unsigned unused = 64 - bits;
    switch (in_.opcode) {
      case not_: return map([](T a) { return ~a; });
      case and_: return map([](T a, T b) { return a & b; });
      case or_: return map([](T a, T b) { return a | b; });
      case xor_: return map([](T a, T b) { return a ^ b; });
      case shl: return map([=](U a, U b) { return a << (b & count_mask); });
      case shr:
        return map([=](U a, U b) { return (bits == 64 ? a : uint32_t(a)) >> (b & count_mask); });
      case asr:
        return map([=](U a, U b) { return int64_t(a << unused) >> unused >> (b & count_mask); });
      case ror:
      case rol:
        return map([=, this](U a, U b) {
          const int left = in_.opcode == rol ? b % bits : (bits - b % bits) % bits;
          return a << left | a << unused >> unused >> (bits - left);
        });
      case add:
      case addc: return map([](U a, U b) { return a + b; });
      case subb: return map([](U a, U b) { return a - b; });
      case avg: return map([](T a, T b) { return T(U(a) + b + 1) >> 1; });
      case mul: return map([](U a, U b) { return a * b; });
      case mad: return map([](U sum, U a, U b) { return a * b + sum; });
      case mac: return map([](U a, U b, U sum) { return a * b + sum; });
      // The accumulator already holds the product with the low word of src1.
      case mach: return map([](U a, U b, U low) { return a * (b & ~U{0xFFFF}) + low; });
      case dp4a: return map([this](U sum, U a, U b) { return sum + dot_of_bytes(a, b); });
      case math: return run_division();
      default: return run_bit_field();
    }
  }

  // The type of each source says whether its bytes have a sign.
  int64_t dot_of_bytes(uint64_t a, uint64_t b) const {
    const auto byte = [&](unsigned source, uint8_t bits) -> int {
      return is_signed_integer(in_.src[source].type) ? static_cast<int8_t>(bits) : bits;
    };
    int sum = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
      sum += byte(1, a >> shift) * byte(2, b >> shift);
    return sum;
  }

  // Division by zero gives all ones.
  void run_division() {
    const bool remainder = in_.function == gen::MathFunction::remainder;
    if (!remainder && in_.function != gen::MathFunction::quotient)
      throw Trap("R11: this function does not work on integers");
    map([=](T a, T b) -> T { return b == 0 ? -1 : remainder ? a % b : a / b; });
  }

  void run_bit_field() {
    using enum gen::Opcode;
    using U = uint32_t;
    const bool is_signed = is_signed_integer(in_.src[0].type);
    switch (in_.opcode) {
      case lzd: return map([](U a) { return std::countl_zero(a); });
      case cbit: return map([](U a) { return std::popcount(a); });
      case fbl: return map([](U a) { return a ? std::countr_zero(a) : -1; });
      case fbh:
        return map([=](U a) {
          const U digits = is_signed && a >> 31 ? ~a : a;
          return digits ? std::countl_zero(digits) : -1;
        });
      case bfrev: return map(reverse_bits);
      case bfi1:
        return map([](U width, U offset) { return low_bits(width & 31) << (offset & 31); });
      case bfi2:
        return map([](U mask, U insert, U base) {
          return (insert << (std::countr_zero(mask) & 31) & mask) | (base & ~mask);
        });
      case bfe:
        return map(
            [=](U width, U offset, U a) { return extract(a, offset & 31, width & 31, is_signed); });
      default: throw Trap("this instruction does not work on integers");
    }
  }

  static uint32_t reverse_bits(uint32_t value) {
    uint32_t reversed = 0;
    for_each_bit(value, [&](unsigned bit) { reversed |= 0x80000000u >> bit; });
    return reversed;
  }

  static int64_t extract(uint32_t value, unsigned offset, unsigned width, bool is_signed) {
    if (width == 0) return 0;
    width = std::min(width, 32 - offset);
    const uint32_t at_top = value << (32 - width - offset);
    return (is_signed ? int64_t{static_cast<int32_t>(at_top)} : int64_t{at_top}) >> (32 - width);
  }

  const gen::Instruction& in_;
  const Lanes<T>* src_;
  uint32_t chosen_;
  Lanes<T>& result_;
};

}  // namespace genslc::sim
