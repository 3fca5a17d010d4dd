#pragma once

#include "ir/shader.h"

namespace genslc::passes {

using namespace ir;

// Divergence analysis. A value is uniform if it is equal in all the invocations of a thread that
// compute it together. So a loop's counter can be uniform inside the loop, while the value that the
// invocations leave the loop with is divergent.
class Divergence {
 public:
  // A thread that is fused with another also runs the arms and iterations that only the other
  // needs. For such a thread, every region is divergent.
  enum class Threads : bool { independent, fused };

  explicit Divergence(const Shader& shader, Threads threads = Threads::independent);

  bool is_uniform(Value value) const { return !nodes_[to_index(value)].is_divergent; }
  // Whether all the invocations that enter a region leave it together, by one exit.
  bool is_uniform(RegionId region) const { return !nodes_[regions_[region].node].is_divergent; }

 private:
  static constexpr uint32_t none = ~0U;

  // There is a node for each instruction, followed by a node for each column of each region's
  // exits. The node of the instruction that begins a region says whether the region is divergent.
  struct Node {
    bool is_divergent = false;
    uint32_t first_edge = none;
  };
  struct Edge {
    uint32_t to;
    uint32_t next;
  };
  struct RegionNodes {
    uint32_t node;
    uint32_t first_column = none;
  };

  void visit_value(Inst inst);
  void visit_exit(Inst exit, RegionId innermost);
  bool is_divergent(Inst inst) const;
  void add_edge(uint32_t from, uint32_t to);
  void propagate(uint32_t from, uint32_t to);
  void make_divergent(uint32_t node);

  const Shader& shader_;
  std::vector<Node> nodes_;
  PerRegion<RegionNodes> regions_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> pending_;
  unsigned open_loops_ = 0;
};

}  // namespace genslc::passes
