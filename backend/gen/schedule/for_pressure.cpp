// Demand-driven scheduling. An instruction that needs another register is issued only when
// something waits for it: the instructions without successors are taken in turn, each after all
// that it depends on, depth first. An instruction that does not raise the pressure is issued as
// soon as it is ready, which ends live ranges early.

#include <algorithm>

#include "backend/gen/schedule/block_graph.h"
#include "backend/gen/schedule/passes.h"

namespace genslc::backend {
namespace {

// So many of the latest ready instructions are looked at again, in case issuing them no longer
// raises the pressure.
constexpr size_t most_watched = 48;

class PressureScheduler {
 public:
  PressureScheduler(Program& program, const PerReg<LiveRange>& live_ranges)
      : graph_(program, live_ranges, Scalars::packed),
        first_predecessor_(program.code.size(), Lists<uint32_t>::empty) {}

  void run() {
    graph_.reorder([&] { schedule_block(); });
  }

 private:
  void schedule_block() {
    predecessors_.clear();
    watched_.clear();
    std::vector<uint32_t> finals;
    for (uint32_t node = graph_.begin(); node < graph_.end(); ++node) {
      bool is_final = true;
      graph_.for_each_successor(node, [&](BlockGraph::Edge edge) {
        predecessors_.push(first_predecessor_[edge.to], node);
        is_final &= edge.to == graph_.end();
      });
      if (is_final) finals.push_back(node);
      if (graph_.is_ready(node) && graph_.growth(node) < 0) issue(node);
    }
    for (uint32_t node : finals) demand(node);
  }

  void demand(uint32_t goal) {
    for (stack_ = {goal}; !stack_.empty();) {
      const uint32_t node = stack_.back();
      if (graph_.is_issued(node)) {
        stack_.pop_back();
      } else if (graph_.is_ready(node)) {
        issue(node);
        issue_what_is_free();
      } else {
        // The list has the latest first, so the earliest ends on top.
        predecessors_.for_each(first_predecessor_[node],
                               [&](uint32_t needed) { stack_.push_back(needed); });
      }
    }
  }

  void issue(uint32_t node) {
    graph_.issue(node, [&](BlockGraph::Edge edge, bool is_ready) {
      if (is_ready && edge.to != graph_.end()) watched_.push_back(edge.to);
    });
  }

  void issue_what_is_free() {
    for (bool found = true; found;) {
      found = false;
      for (size_t i = 0; i < watched_.size(); ++i) {
        if (graph_.is_issued(watched_[i]) || graph_.growth(watched_[i]) > 0) continue;
        issue(watched_[i]);
        found = true;
      }
      std::erase_if(watched_, [&](uint32_t node) { return graph_.is_issued(node); });
      if (watched_.size() > most_watched)
        watched_.erase(watched_.begin(), watched_.end() - most_watched);
    }
  }

  BlockGraph graph_;
  Lists<uint32_t> predecessors_;
  std::vector<uint32_t> first_predecessor_;
  std::vector<uint32_t> watched_;
  std::vector<uint32_t> stack_;
};

}  // namespace

bool schedule_for_pressure(Program& program, const Attempt&) {
  PressureScheduler(program, find_live_ranges(program)).run();
  return true;
}

}  // namespace genslc::backend
