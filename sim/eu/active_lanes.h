// Keeps a program counter for each lane. A lane that is not active waits at a later instruction,
// and becomes active again when the thread gets there.
#pragma once

#include <algorithm>
#include <limits>

#include "sim/eu/step.h"

namespace genslc::sim {

class ActiveLanes {
 public:
  static constexpr int32_t never = std::numeric_limits<int32_t>::max();

  explicit ActiveLanes(uint32_t dispatched = 0) : active_(dispatched) {}

  uint32_t active() const { return active_; }
  // The first instruction at which some lane waits.
  int32_t next_join() const { return next_join_; }

  void suspend(uint32_t lanes, int32_t until) {
    if (!lanes) return;
    for_each_bit(lanes, [&](unsigned lane) { resume_at_[lane] = until; });
    active_ &= ~lanes;
    waiting_ |= lanes;
    next_join_ = std::min(next_join_, until);
  }

  void arrive_at(int32_t instruction) {
    if (instruction != next_join_) return;
    next_join_ = never;
    for_each_bit(waiting_, [&](unsigned lane) {
      if (resume_at_[lane] == instruction) {
        active_ |= 1u << lane;
      } else {
        next_join_ = std::min(next_join_, resume_at_[lane]);
      }
    });
    waiting_ &= ~active_;
  }

 private:
  uint32_t active_;
  uint32_t waiting_ = 0;
  int32_t next_join_ = never;
  std::array<int32_t, max_lanes> resume_at_;
};

}  // namespace genslc::sim
