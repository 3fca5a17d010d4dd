#include "sim/eu/group.h"

namespace genslc::sim {

// A thread that spins on memory must eventually yield to the thread that it waits for.
constexpr uint64_t instructions_per_turn = 100'000;

Thread& Group::add(const Shader& shader, const Options& options, uint32_t dispatched,
                   Environment environment) {
  ++size_;
  environment.group = this;
  return running_.emplace_back(shader, *shader.kernels.front(), options, dispatched, environment);
}

void Group::run() {
  while (!has_ended()) take_turns([] { return instructions_per_turn; });
}

void Group::take_turns(const std::function<uint64_t()>& turn_length) {
  const unsigned barriers = barriers_passed_;
  bool progress = false;
  for (auto thread = running_.begin(); thread != running_.end();) {
    const Thread::Status status = thread->run(turn_length());
    progress |= status != Thread::Status::waiting;
    thread = status == Thread::Status::ended ? running_.erase(thread) : std::next(thread);
  }
  if (!progress && barriers == barriers_passed_)
    throw Trap("S10: threads wait at a barrier that others have ended without reaching");
}

void Group::arrive_at_barrier() {
  if (++at_barrier_ < size_) return;
  at_barrier_ = 0;
  ++barriers_passed_;
}

}  // namespace genslc::sim
