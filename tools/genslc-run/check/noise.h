// Random variation within the freedom that GLSL gives an implementation: in rounding, in undefined
// values, and in the order of invocations.

#pragma once

#include <random>

#include "ir/code.h"

namespace genslc::tools {

class Noise {
 public:
  // Seed 0 turns the noise off.
  explicit Noise(unsigned seed)
      : is_on_(seed != 0),
        undefined_values_(static_cast<UndefinedValues>(seed % 3)),
        random_(seed) {}

  bool is_on() const { return is_on_; }

  // Returns the result of an instruction as another implementation might have rounded it.
  uint64_t rounded(ir::Inst inst, uint64_t bits);
  // Returns `value` with an error of a few units in the last place of `magnitude`.
  double perturbed(double value, double magnitude, ir::Type type);
  uint64_t undefined(ir::Type type, uint64_t usual);
  // Returns a permutation of 0 to count - 1 that keeps each run of `group` numbers together.
  std::vector<unsigned> order(unsigned count, unsigned group);

 private:
  // How undefined values are drawn. Each kind exposes a dependence that the others hide: only small
  // values stay in range as indices, and only NaN survives a multiplication by zero.
  enum class UndefinedValues : uint8_t { small, any_size, often_nan };

  double signed_unit();

  bool is_on_;
  UndefinedValues undefined_values_;
  std::mt19937_64 random_;
};

}  // namespace genslc::tools
