#pragma once

#include <limits>

#include "ir/code.h"

namespace genslc::passes {

using namespace ir;

// What is known of a float. The bounds and `integral` speak of it when it is not a NaN.
struct FloatRange {
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
  bool may_be_nan = true;
  bool integral = false;
};

// Ranges of the f32 scalars of code that may still be growing, worked out when first asked for.
// They hold whether or not a multiply and an add are fused.
class FloatRanges {
 public:
  explicit FloatRanges(const Code& code) : code_(code) {}

  FloatRange operator[](Value value);

 private:
  FloatRange compute(Inst inst) const;

  const Code& code_;
  PerValue<FloatRange> ranges_;
};

}  // namespace genslc::passes
