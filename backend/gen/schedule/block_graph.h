#pragma once

#include <optional>

#include "backend/gen/mir/architecture_use.h"
#include "backend/gen/mir/live_ranges.h"
#include "isa/gen/timing.h"

namespace genslc::backend {

// Singly linked lists in one array.
template <class T>
class Lists {
 public:
  static constexpr uint32_t empty = ~0U;

  void push(uint32_t& head, T item) {
    links_.push_back({item, head});
    head = links_.size() - 1;
  }
  void for_each(uint32_t head, auto&& visit) const {
    for (; head != empty; head = links_[head].next) visit(links_[head].item);
  }
  void clear() { links_.clear(); }
  void reserve(size_t size) { links_.reserve(size); }

 private:
  struct Link {
    T item;
    uint32_t next;
  };
  std::vector<Link> links_;
};

// The dependency graph of one basic block at a time, and the new order in which a scheduler issues
// its instructions. A node is an instruction's old position.
class BlockGraph {
 public:
  struct Edge {
    uint32_t to;
    uint32_t delay;
  };

  BlockGraph(Program& program, const PerReg<LiveRange>& live_ranges, Scalars scalars);

  // Calls schedule_block() to issue all the nodes of each block, and then reorders the program.
  void reorder(auto&& schedule_block) {
    for (end_ = 0; end_ < nodes_.size(); ++end_) {
      if (!program_.code[end_].ends_block()) continue;
      if (begin_ != end_) {
        find_dependencies();
        schedule_block();
      }
      order_.push_back(program_.code[end_]);
      begin_ = end_ + 1;
    }
    program_.code = std::move(order_);
  }

  uint32_t begin() const { return begin_; }
  // The instruction that ends the block. It has dependencies, but stays where it is.
  uint32_t end() const { return end_; }
  const gen::Timing& timing(uint32_t node) const { return nodes_[node].timing; }
  bool is_ready(uint32_t node) const { return nodes_[node].waiting_for == 0; }
  bool is_issued(uint32_t node) const { return nodes_[node].is_issued; }
  void for_each_successor(uint32_t node, auto&& visit) const {
    edges_.for_each(nodes_[node].edges, visit);
  }
  // The bytes that issuing a ready node now would add to those in use.
  int growth(uint32_t node) {
    std::optional<int>& known = nodes_[node].growth;
    return known ? *known : *(known = find_growth(node));
  }

  // Calls visit(Edge, whether that made it ready) for each successor.
  void issue(uint32_t node, auto&& visit) {
    for (uint32_t i = node; i < end_ && nodes_[i].leader == node; ++i) note_issue(i);
    for_each_successor(node, [&](Edge edge) {
      if (!is_issued(edge.to)) visit(edge, --nodes_[edge.to].waiting_for == 0);
    });
  }

 private:
  static constexpr uint32_t none = ~0U;
  static constexpr unsigned architecture_places = ArchitectureUse::places;
  static constexpr unsigned other_places = architecture_places + 1;

  struct Node {
    gen::Timing timing;
    uint32_t edges = Lists<Edge>::empty;
    uint32_t waiting_for = 0;
    uint32_t leader = 0;  // The first of the nodes that must issue together with it.
    bool is_issued = false;
    std::optional<int> growth;  // Cached until the node gets the last mention of some register.
  };
  // Something that instructions read and write: a register, a flag, the accumulator or memory.
  struct Place {
    uint32_t block = none;
    uint32_t writer = none;
    uint32_t readers = Lists<uint32_t>::empty;
    uint32_t mentions_left = 0;
    // The exclusive or of those mentions' nodes. When one mention is left, this is its node.
    uint32_t nodes_left = 0;
    bool is_mentioned = false;
  };

  Place& place(size_t index);
  Place& place(Reg reg) { return place(to_index(reg) + other_places); }
  void order_after(uint32_t earlier, uint32_t later, unsigned delay);
  void read(Place& where, uint32_t node, bool waits = true);
  void write(Place& where, uint32_t node, bool waits = true);
  void tie_accumulator_chains();
  void find_dependencies();
  int find_growth(uint32_t node);
  void note_issue(uint32_t node);

  Program& program_;
  const PerReg<LiveRange>& live_ranges_;
  Scalars scalars_;
  std::vector<Node> nodes_;
  std::vector<Place> places_;
  Lists<Edge> edges_;
  Lists<uint32_t> readers_;
  std::vector<Instr> order_;
  uint32_t begin_ = 0;
  uint32_t end_ = 0;
};

}  // namespace genslc::backend
