// List scheduling (Gibbons and Muchnick, 1986): of the instructions that are ready, the one that
// can start earliest goes next, and then the one with the longest path to the end of the block.
//
// The register pressure of the given order is known at every instruction. An instruction that moves
// up holds its result across all those that it overtakes, so it may move only if each of them has
// room. The first instruction that is left can always go, so the scheduler is never stuck.

#include <algorithm>

#include "backend/gen/schedule/block_graph.h"
#include "backend/gen/schedule/passes.h"

namespace genslc::backend {
namespace {

// How far an instruction can move up. It bounds the work for each one.
constexpr uint32_t window = 160;
constexpr uint32_t none = ~0U;

class LatencyScheduler {
 public:
  LatencyScheduler(Program& program, const PerReg<LiveRange>& live_ranges, Scalars scalars,
                   unsigned register_limit)
      : graph_(program, live_ranges, scalars),
        limit_(static_cast<int>(register_limit * program.file().bytes)),
        pressure_(pressure_profile(program, live_ranges, scalars)),
        nodes_(program.code.size()) {}

  void run() {
    graph_.reorder([&] { schedule_block(); });
  }

 private:
  using Edge = BlockGraph::Edge;
  struct Node {
    uint32_t ready_at = 0;
    uint32_t height = 0;
  };
  // A copy of all that choosing needs, because the list of these is searched for every instruction.
  struct Ready : Node {
    uint32_t node;
    gen::Pipe pipe;
  };

  void add_ready(uint32_t node) {
    ready_.push_back({nodes_[node], node, graph_.timing(node).pipe});
  }

  void find_heights() {
    for (uint32_t i = graph_.end(); i-- > graph_.begin();) {
      uint32_t& height = nodes_[i].height = graph_.timing(i).latency;
      graph_.for_each_successor(
          i, [&](Edge edge) { height = std::max(height, edge.delay + nodes_[edge.to].height); });
    }
  }

  void schedule_block() {
    find_heights();
    now_ = 0;
    pipe_free_ = {};
    uint32_t admitted = graph_.begin();
    for (first_left_ = graph_.begin(); first_left_ < graph_.end();) {
      for (; admitted < std::min(graph_.end(), first_left_ + window); ++admitted) {
        if (graph_.is_ready(admitted)) add_ready(admitted);
      }
      const Ready best = take_best();
      const uint32_t chosen = best.node;
      const gen::Timing& timing = graph_.timing(chosen);
      const uint32_t start = start_of(best);
      now_ = start + timing.issue;
      pipe_free_[static_cast<size_t>(timing.pipe)] = start + timing.occupancy;
      pressure_[chosen] = INT32_MIN / 2;  // It can no longer be overtaken.
      graph_.issue(chosen, [&](Edge edge, bool is_ready) {
        nodes_[edge.to].ready_at = std::max(nodes_[edge.to].ready_at, start + edge.delay);
        if (is_ready && edge.to < admitted) add_ready(edge.to);
      });
      while (graph_.is_issued(first_left_)) ++first_left_;
    }
  }

  uint32_t start_of(const Ready& ready) const {
    return std::max({now_, ready.ready_at, pipe_free_[static_cast<size_t>(ready.pipe)]});
  }

  Ready take_best() {
    // Nothing that needs more room may overtake this instruction.
    uint32_t tightest = graph_.end();
    while (true) {
      Ready* best = ready_.data();
      uint64_t best_rank = ~uint64_t{0};
      for (Ready& ready : ready_) {
        const uint64_t rank = uint64_t{start_of(ready) - now_} << 48 |
                              uint64_t{~ready.height} << 16 | (ready.node - first_left_);
        if (rank >= best_rank || (ready.node > tightest && graph_.growth(ready.node) > 0)) continue;
        best = &ready;
        best_rank = rank;
      }
      const Ready chosen = *best;
      tightest = reserve_room(chosen.node);
      if (tightest != none) continue;
      *best = ready_.back();
      ready_.pop_back();
      return chosen;
    }
  }

  // Returns the first overtaken instruction that has no room, or else none.
  uint32_t reserve_room(uint32_t node) {
    if (node == first_left_) return none;
    const int bytes = graph_.growth(node);
    for (uint32_t i = first_left_; bytes > 0 && i < node; ++i) {
      if (pressure_[i] + bytes > limit_) return i;
    }
    for (uint32_t i = first_left_; bytes != 0 && i < node; ++i) pressure_[i] += bytes;
    return none;
  }

  BlockGraph graph_;
  int limit_;
  std::vector<int> pressure_;
  std::vector<Node> nodes_;
  uint32_t first_left_ = 0;
  std::vector<Ready> ready_;
  uint32_t now_ = 0;
  std::array<uint32_t, 5> pipe_free_{};
};

}  // namespace

bool schedule_for_latency(Program& program, const Attempt& attempt) {
  if (attempt.register_limit == 0) return false;
  LatencyScheduler(program, find_live_ranges(program), attempt.scalars, attempt.register_limit)
      .run();
  return true;
}

}  // namespace genslc::backend
