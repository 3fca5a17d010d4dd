#pragma once

#include <limits>

#include "ir/code.h"

namespace genslc::passes {

using namespace ir;

// What is known about a float. The bounds and `integral` hold whenever it is not a NaN.
struct FloatRange {
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
  bool may_be_nan = true;
  bool integral = false;
};

// Interval analysis of f32 scalars. Ranges are computed on demand, so the code may still be
// growing. They hold whether or not a multiply and an add are fused.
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
