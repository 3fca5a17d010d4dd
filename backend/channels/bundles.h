// A bundle is a set of nodes that must share a register, because one instruction reads or writes
// them together. Swizzles are free, so a node may take any channel of the register unless it has a
// home.

#pragma once

#include <bit>

#include "backend/channels/graph.h"

namespace genslc::backend::channels {

// A union-find structure whose joins can be undone.
class Bundles {
 public:
  explicit Bundles(size_t nodes) {
    for (NodeId id = 0; id < nodes; ++id) sets_.push_back({id, 1, 0, false});
  }

  explicit Bundles(const Graph& graph) : Bundles(graph.nodes.size()) {
    std::vector<NodeId> first_at_home(graph.is_closed.size(), no_home);
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
      const Node& node = graph.nodes[id];
      if (node.home == no_home) continue;
      sets_[id] = {id, std::popcount(node.channels), node.channels, graph.is_closed[node.home]};
      if (first_at_home[node.home] == no_home) first_at_home[node.home] = id;
      if (first_at_home[node.home] != id) link(first_at_home[node.home], id);
    }
  }

  // Keeps a node alone in its register. It must not have been joined to anything yet.
  void close(NodeId node) { sets_[node].is_closed = true; }
  bool is_closed(NodeId node) const { return sets_[find(node)].is_closed; }
  bool is_alone(NodeId node) const { return sets_[find(node)].size == 1; }

  // Returns the representative of the node's bundle.
  NodeId find(NodeId node) const {
    while (sets_[node].parent != node) node = sets_[node].parent;
    return node;
  }

  // Returns false if one register cannot hold both bundles.
  bool join(NodeId first, NodeId second) {
    const Set a = sets_[find(first)];
    const Set b = sets_[find(second)];
    if (a.parent == b.parent) return true;
    if (a.is_closed || b.is_closed || a.size + b.size > 4 || (a.fixed & b.fixed) != 0) return false;
    history_.insert(history_.end(), {a, b});
    link(a.parent, b.parent);
    return true;
  }

  size_t checkpoint() const { return history_.size(); }
  void restore(size_t checkpoint) {
    for (; history_.size() > checkpoint; history_.pop_back())
      sets_[history_.back().parent] = history_.back();
  }

 private:
  struct Set {
    NodeId parent;
    int size;       // In channels.
    uint8_t fixed;  // The channels that nodes with a home require.
    bool is_closed;
  };

  void link(NodeId root, NodeId other) {
    sets_[root].size += sets_[other].size;
    sets_[root].fixed |= sets_[other].fixed;
    sets_[other].parent = root;
  }

  std::vector<Set> sets_;
  std::vector<Set> history_;
};

}  // namespace genslc::backend::channels
