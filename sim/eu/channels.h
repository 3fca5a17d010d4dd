// Keeps a program counter for each lane. A lane that is not active waits at a later instruction,
// and becomes active again when the thread gets there.
#pragma once

#include <algorithm>
#include <limits>

#include "sim/eu/step.h"

namespace genslc::sim {

class Channels {
 public:
  static constexpr int32_t never = std::numeric_limits<int32_t>::max();

  explicit Channels(uint32_t dispatched = 0) : active_(dispatched) {}

  uint32_t active() const { return active_; }
  // The first instruction at which some lane waits.
  int32_t next_join() const { return next_join_; }

  void suspend(uint32_t channels, int32_t until) {
    if (!channels) return;
    for_each_bit(channels, [&](unsigned channel) { resume_at_[channel] = until; });
    active_ &= ~channels;
    waiting_ |= channels;
    next_join_ = std::min(next_join_, until);
  }

  void arrive_at(int32_t instruction) {
    if (instruction != next_join_) return;
    next_join_ = never;
    for_each_bit(waiting_, [&](unsigned channel) {
      if (resume_at_[channel] == instruction) {
        active_ |= 1u << channel;
      } else {
        next_join_ = std::min(next_join_, resume_at_[channel]);
      }
    });
    waiting_ &= ~active_;
  }

 private:
  uint32_t active_;
  uint32_t waiting_ = 0;
  int32_t next_join_ = never;
  std::array<int32_t, max_channels> resume_at_;
};

}  // namespace genslc::sim
