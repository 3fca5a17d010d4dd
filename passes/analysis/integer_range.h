#pragma once

#include <cstdint>
#include <vector>

#include "ir/shader.h"

namespace genslc::passes {

using namespace ir;

// What is known about an integer: bounds on its signed value, and bits that are certainly 0 or 1.
struct IntegerRange {
  int64_t low = 0;
  int64_t high = 0;
  uint64_t zeros = 0;
  uint64_t ones = 0;

  bool is_within(int64_t least, int64_t most) const { return low >= least && high <= most; }
  bool is_non_negative() const { return low >= 0; }
  uint64_t unsigned_low(Type type) const { return low >= 0 || high < 0 ? low & type.mask() : ones; }
  uint64_t unsigned_high(Type type) const {
    return (low >= 0 || high < 0 ? high : ~zeros) & type.mask();
  }
};

// Interval and known-bits analysis of scalar integers. Ranges are computed on demand, so the code
// may still be growing.
class IntegerRanges {
 public:
  IntegerRanges(const Code& code, const Modes& modes) : code_(code), modes_(modes) {}

  IntegerRange operator[](Value value);

 private:
  IntegerRange compute(Inst inst) const;
  IntegerRange arithmetic(Inst inst) const;
  IntegerRange bitwise(Inst inst) const;
  IntegerRange system_value(Inst inst) const;
  IntegerRange loop_counter(Inst param) const;
  IntegerRange merged(Inst result) const;

  const Code& code_;
  Modes modes_;
  PerValue<IntegerRange> ranges_;
  PerRegion<std::vector<Value>> exits_;
};

}  // namespace genslc::passes
