// The freedom that GLSL gives an implementation, exercised at random: rounding, undefined values,
// and the order of invocations.

#pragma once

#include <random>

#include "ir/code.h"

namespace genslc::tools {

class Noise {
 public:
  // Seed 0 changes nothing.
  explicit Noise(unsigned seed)
      : is_on_(seed != 0), garbage_(static_cast<Garbage>(seed % 3)), random_(seed) {}

  bool is_on() const { return is_on_; }

  // The result of an instruction, as another implementation might have computed it.
  uint64_t rounded(ir::Inst inst, uint64_t bits);
  // A value off by a few units in the last place of `magnitude`.
  double blurred(double value, double magnitude, ir::Type type);
  uint64_t undefined(ir::Type type, uint64_t usual);
  // 0 to count - 1, with each run of `group` kept together.
  std::vector<unsigned> order(unsigned count, unsigned group);

 private:
  // Each hides some dependence that another shows: only small indices stay in range, and only NaN
  // survives a product with zero.
  enum class Garbage : uint8_t { small, any_size, often_nan };

  double signed_unit();

  bool is_on_;
  Garbage garbage_;
  std::mt19937_64 random_;
};

}  // namespace genslc::tools
