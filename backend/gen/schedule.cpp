// List scheduling by earliest start, then by longest path to the end of the block.
//
// The given order is the fallback, and its pressure is known at every instruction. Taking an
// instruction early holds its result across all those that it overtakes, so it may go only if
// each of them has room. The first one left can always go, so the scheduler is never stuck.

#include "backend/gen/schedule.h"

#include <algorithm>

#include "isa/gen/timing.h"

namespace genslc::backend {
namespace {

// How far an instruction can move up. It bounds the work for each one.
constexpr uint32_t window = 160;
constexpr uint32_t none = ~0U;

// Singly linked lists in one array.
template <class T>
class Lists {
 public:
  void push(uint32_t& head, T item) {
    links_.push_back({item, head});
    head = links_.size() - 1;
  }
  void for_each(uint32_t head, auto&& visit) const {
    for (; head != none; head = links_[head].next) visit(links_[head].item);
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

class Scheduler {
 public:
  Scheduler(Program& program, const isa::Target& target, const PerReg<Interval>& lifetimes,
            Scalars scalars, unsigned register_limit)
      : program_(program),
        lifetimes_(lifetimes),
        scalars_(scalars),
        limit_(static_cast<int>(register_limit * register_bytes)),
        pressure_(pressure_profile(program, lifetimes, scalars)),
        nodes_(program.code.size()),
        places_(program.regs.size() + other_places) {
    edges_.reserve(3 * nodes_.size());
    readers_.reserve(3 * nodes_.size());
    for (size_t i = 0; i < nodes_.size(); ++i)
      nodes_[i].timing = gen::timing(target, program.code[i].hw);
  }

  void run() {
    order_.reserve(nodes_.size());
    for (end_ = 0; end_ < nodes_.size(); ++end_) {
      if (!program_.code[end_].ends_block()) continue;
      schedule_block();
      order_.push_back(program_.code[end_]);
      begin_ = end_ + 1;
    }
    program_.code = std::move(order_);
  }

 private:
  struct Edge {
    uint32_t to;
    uint32_t delay;
  };
  struct Node {
    gen::Timing timing;
    uint32_t edges = none;
    uint32_t waiting_for = 0;
    uint32_t ready_at = 0;
    uint32_t height = 0;
    bool is_done = false;
  };
  // Something that instructions read and write: a register, a flag, the accumulator or memory.
  struct Place {
    uint32_t block = none;
    uint32_t writer = none;
    uint32_t readers = none;
    uint32_t mentions_left = 0;
    bool is_mentioned = false;
  };
  static constexpr unsigned architecture_places = ArchitectureUse::flag_words + 1;
  static constexpr unsigned other_places = architecture_places + 1;

  Place& place(size_t index) {
    if (places_[index].block != begin_) places_[index] = {.block = begin_};
    return places_[index];
  }
  Place& place(Reg reg) { return place(to_index(reg) + other_places); }

  void order_after(uint32_t earlier, uint32_t later, unsigned delay) {
    if (earlier == later) return;
    edges_.push(nodes_[earlier].edges, {later, delay});
    ++nodes_[later].waiting_for;
  }

  void read(Place& where, uint32_t node, bool waits = true) {
    if (where.writer != none)
      order_after(where.writer, node, waits ? nodes_[where.writer].timing.latency : 0);
    readers_.push(where.readers, node);
  }

  void write(Place& where, uint32_t node, bool waits = true) {
    if (where.writer != none)
      order_after(where.writer, node, waits ? nodes_[where.writer].timing.latency : 0);
    readers_.for_each(where.readers, [&](uint32_t reader) { order_after(reader, node, 0); });
    where.writer = node;
    where.readers = none;
  }

  // The instruction that ends the block is a node too, so that what it waits for counts as urgent.
  void find_dependencies() {
    edges_.clear();
    readers_.clear();
    for (uint32_t i = begin_; i <= end_; ++i) {
      const Instr& instr = program_.code[i];
      const ArchitectureUse architecture = architecture_use(instr.hw);
      for (Reg reg : program_.uses(instr)) read(place(reg), i);
      for (unsigned bits = architecture.reads; bits != 0; bits &= bits - 1)
        read(place(std::countr_zero(bits)), i);
      for (Reg reg : program_.defs(instr)) write(place(reg), i);
      for (unsigned bits = architecture.writes; bits != 0; bits &= bits - 1)
        write(place(std::countr_zero(bits)), i);
      if (instr.memory == Memory::reads) read(place(architecture_places), i, false);
      if (instr.memory == Memory::writes) write(place(architecture_places), i, false);
      for (Reg reg : program_.refs(instr)) ++place(reg).mentions_left;
    }
    for (uint32_t i = end_; i-- > begin_;) {
      Node& node = nodes_[i];
      node.height = program_.code[i].def_count != 0 ? node.timing.latency : node.timing.issue;
      edges_.for_each(node.edges, [&](Edge edge) {
        node.height = std::max(node.height, edge.delay + nodes_[edge.to].height);
      });
    }
  }

  void schedule_block() {
    if (begin_ == end_) return;
    find_dependencies();
    now_ = 0;
    pipe_free_ = {};
    uint32_t admitted = begin_;
    for (first_left_ = begin_; first_left_ < end_;) {
      for (; admitted < std::min(end_, first_left_ + window); ++admitted) {
        if (nodes_[admitted].waiting_for == 0) ready_.push_back(admitted);
      }
      const uint32_t chosen = take_best();
      issue(chosen);
      edges_.for_each(nodes_[chosen].edges, [&](Edge edge) {
        Node& successor = nodes_[edge.to];
        successor.ready_at = std::max(successor.ready_at, nodes_[chosen].ready_at + edge.delay);
        if (--successor.waiting_for == 0 && edge.to < admitted) ready_.push_back(edge.to);
      });
      while (nodes_[first_left_].is_done) ++first_left_;
    }
  }

  uint32_t start_of(const Node& node) const {
    return std::max({now_, node.ready_at, pipe_free_[static_cast<size_t>(node.timing.pipe)]});
  }

  uint32_t take_best() {
    // Nothing that needs more room may overtake this instruction.
    uint32_t tightest = end_;
    while (true) {
      size_t best = 0;
      uint64_t best_rank = ~uint64_t{0};
      for (size_t k = 0; k < ready_.size(); ++k) {
        const uint32_t i = ready_[k];
        const Node& node = nodes_[i];
        const uint64_t rank = uint64_t{start_of(node) - now_} << 48 | uint64_t{~node.height} << 16 |
                              (i - first_left_);
        if (rank >= best_rank || (i > tightest && growth(i) > 0)) continue;
        best = k;
        best_rank = rank;
      }
      const uint32_t chosen = ready_[best];
      tightest = reserve_room(chosen);
      if (tightest != none) continue;
      ready_[best] = ready_.back();
      ready_.pop_back();
      return chosen;
    }
  }

  // The bytes that issuing the instruction now would add to those in use.
  int growth(uint32_t node) {
    int bytes = 0;
    const std::span<const Reg> refs = program_.refs(program_.code[node]);
    for (size_t k = 0; k < refs.size(); ++k) {
      const Place& where = place(refs[k]);
      const RegInfo& info = program_.regs[refs[k]];
      const auto size = static_cast<int>(bytes_held(info, scalars_));
      if (!where.is_mentioned && lifetimes_[refs[k]].start >= begin_ && !info.is_fixed())
        bytes += size;
      if (where.mentions_left == 1 && lifetimes_[refs[k]].end < end_) bytes -= size;
    }
    return bytes;
  }

  // Returns the first overtaken instruction that has no room, or else none.
  uint32_t reserve_room(uint32_t node) {
    if (node == first_left_) return none;
    const int bytes = growth(node);
    for (uint32_t i = first_left_; bytes > 0 && i < node; ++i) {
      if (pressure_[i] + bytes > limit_) return i;
    }
    for (uint32_t i = first_left_; bytes != 0 && i < node; ++i) pressure_[i] += bytes;
    return none;
  }

  void issue(uint32_t chosen) {
    Node& node = nodes_[chosen];
    node.ready_at = start_of(node);
    node.is_done = true;
    now_ = node.ready_at + node.timing.issue;
    pipe_free_[static_cast<size_t>(node.timing.pipe)] = node.ready_at + node.timing.occupancy;
    pressure_[chosen] = INT32_MIN / 2;  // It is no longer in anything's way.
    for (Reg reg : program_.refs(program_.code[chosen])) {
      Place& where = place(reg);
      where.is_mentioned = true;
      --where.mentions_left;
    }
    order_.push_back(program_.code[chosen]);
  }

  Program& program_;
  const PerReg<Interval>& lifetimes_;
  Scalars scalars_;
  int limit_;
  std::vector<int> pressure_;
  std::vector<Node> nodes_;
  std::vector<Place> places_;
  Lists<Edge> edges_;
  Lists<uint32_t> readers_;
  std::vector<Instr> order_;

  uint32_t begin_ = 0;
  uint32_t end_ = 0;
  uint32_t first_left_ = 0;
  std::vector<uint32_t> ready_;
  uint32_t now_ = 0;
  std::array<uint32_t, 5> pipe_free_{};
};

}  // namespace

void schedule(Program& program, const isa::Target& target, const PerReg<Interval>& lifetimes,
              Scalars scalars, unsigned register_limit) {
  Scheduler(program, target, lifetimes, scalars, register_limit).run();
}

}  // namespace genslc::backend
