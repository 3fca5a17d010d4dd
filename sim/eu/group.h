// Threads that share a barrier: a compute group, or those of one tessellation patch.
#pragma once

#include <list>

#include "sim/eu/thread.h"

namespace genslc::sim {

class Group {
 public:
  Thread& add(const Shader& shader, const Options& options, uint32_t dispatched,
              Environment environment = {});
  // The threads take turns, each running to its next barrier, until all have ended.
  void run();
  // Gives each thread one turn, of as many instructions as `turn_length` says.
  void take_turns(const std::function<uint64_t()>& turn_length);
  bool has_ended() const { return running_.empty(); }

  void arrive_at_barrier();
  unsigned barriers_passed() const { return barriers_passed_; }

  PrivateMemory shared;

 private:
  std::list<Thread> running_;
  unsigned size_ = 0;
  unsigned at_barrier_ = 0;
  unsigned barriers_passed_ = 0;
};

}  // namespace genslc::sim
