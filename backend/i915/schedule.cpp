// Orders the packs into phases. Arithmetic on texels is scheduled as early as possible, which frees
// their registers. All other arithmetic is scheduled only when something needs it.

#include "backend/i915/schedule.h"

#include <algorithm>

namespace genslc::backend::i915 {
namespace {

class Scheduler {
 public:
  Scheduler(const Graph& graph, const std::vector<Pack>& packs, size_t batch_limit)
      : packs_(packs),
        batch_limit_(batch_limit),
        pack_of_(graph.nodes.size()),
        states_(packs.size()) {
    for (size_t i = 0; i < packs.size(); ++i) {
      for (const NodeId node : packs[i].results) pack_of_[node] = i;
    }
  }

  std::vector<Step> run() {
    std::vector<size_t> batch =
        pick_batch([&](size_t i) { return !packs_[i].lanes[0][0].is_node(); });
    do {
      for (const size_t i : batch) issue(i);
      std::ranges::replace_if(
          states_, [](State state) { return state != State::issued; }, State::unknown);
      for (size_t i = 0; i < packs_.size(); ++i) {
        if (!is_texture(i) && state_of(i) == State::reads_texels) issue(i);
      }
      batch = pick_batch([&](size_t i) { return state_of(i) != State::blocked; });
      for (const size_t i : batch) issue_operands(i);
      phase_ += batch.empty() ? 0 : 1;
    } while (!batch.empty());
    for (size_t i = 0; i < packs_.size(); ++i) issue(i);
    return std::move(steps_);
  }

 private:
  // The order matters: a pack's state is the greatest of those that its operands give it.
  enum class State : uint8_t { unknown, ready, reads_texels, blocked, issued };

  bool is_texture(size_t i) const { return packs_[i].form == Form::texture; }

  State state_of(size_t i) {
    if (states_[i] != State::unknown) return states_[i];
    State state = State::ready;
    packs_[i].for_each_node_read([&](NodeId node) {
      const size_t source = pack_of_[node];
      const State passed = states_[source] == State::issued ? State::reads_texels
                           : is_texture(source)             ? State::blocked
                                                            : state_of(source);
      state = std::max(state, passed);
    });
    return states_[i] = state;
  }

  std::vector<size_t> pick_batch(auto&& can_run) {
    std::vector<size_t> batch;
    for (size_t i = 0; i < packs_.size() && batch.size() < batch_limit_; ++i) {
      if (is_texture(i) && states_[i] != State::issued && can_run(i)) batch.push_back(i);
    }
    return batch;
  }

  void issue_operands(size_t i) {
    packs_[i].for_each_node_read([&](NodeId node) { issue(pack_of_[node]); });
  }

  void issue(size_t i) {
    if (states_[i] == State::issued) return;
    states_[i] = State::issued;
    issue_operands(i);
    steps_.push_back({&packs_[i], phase_});
  }

  const std::vector<Pack>& packs_;
  size_t batch_limit_;
  std::vector<size_t> pack_of_;
  std::vector<State> states_;
  unsigned phase_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> schedule(const Graph& graph, const std::vector<Pack>& packs, size_t batch_limit) {
  return Scheduler(graph, packs, batch_limit).run();
}

}  // namespace genslc::backend::i915
