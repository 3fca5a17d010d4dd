#pragma once

#include <vector>

#include "backend/gen/mir/live_ranges.h"

namespace genslc::backend {

// The set of registers that are taken at each position of a program. Each span of positions also
// has a summary, so that a long live range costs little more than a short one.
template <class Registers>
class Occupancy {
 public:
  explicit Occupancy(size_t positions) : at_(positions), spans_(positions / span + 1) {}

  Registers during(LiveRange range) const {
    Registers taken;
    for (uint32_t i = range.start; i <= range.end;) {
      const Span& around = spans_[i / span];
      const bool is_whole = covers_span(range, i);
      taken |= is_whole ? around.somewhere : at_[i] | around.throughout;
      i += is_whole ? span : 1;
    }
    return taken;
  }

  void take(LiveRange range, Registers registers) {
    for (uint32_t i = range.start; i <= range.end;) {
      Span& around = spans_[i / span];
      const bool is_whole = covers_span(range, i);
      around.somewhere |= registers;
      (is_whole ? around.throughout : at_[i]) |= registers;
      i += is_whole ? span : 1;
    }
  }

 private:
  static constexpr uint32_t span = 16;
  struct Span {
    Registers somewhere;
    Registers throughout;
  };

  static bool covers_span(LiveRange range, uint32_t from) {
    return from % span == 0 && from + span - 1 <= range.end;
  }

  std::vector<Registers> at_;
  std::vector<Span> spans_;
};

}  // namespace genslc::backend
