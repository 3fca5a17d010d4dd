#include "backend/gen/schedule/block_graph.h"

#include "backend/gen/messages/shapes.h"

namespace genslc::backend {

BlockGraph::BlockGraph(Program& program, const PerReg<LiveRange>& live_ranges, Scalars scalars)
    : program_(program),
      live_ranges_(live_ranges),
      scalars_(scalars),
      nodes_(program.code.size()),
      places_(program.regs.size() + other_places) {
  edges_.reserve(3 * nodes_.size());
  readers_.reserve(3 * nodes_.size());
  order_.reserve(nodes_.size());
  for (uint32_t i = 0; i < nodes_.size(); ++i)
    nodes_[i] = {.timing = timing_of(program, program.code[i]), .leader = i};
  if (!program.has(isa::Encoding::accumulator_control)) tie_accumulator_chains();
}

// Without AccWrEn all arithmetic writes the accumulator, so nothing may come between the
// instruction that sets it and the one that reads it.
void BlockGraph::tie_accumulator_chains() {
  for (uint32_t i = 0, writer = 0; i < nodes_.size(); ++i) {
    const ArchitectureUse use = architecture_use(program_.code[i], program_.file());
    for (uint32_t k = i; (use.reads & ArchitectureUse::accumulator) != 0 && k > writer; --k) {
      Node& leader = nodes_[nodes_[k].leader = nodes_[writer].leader];
      leader.timing.issue += nodes_[k].timing.issue;
      leader.timing.occupancy += nodes_[k].timing.occupancy;
      leader.timing.latency += nodes_[k].timing.issue;
    }
    if ((use.writes & ArchitectureUse::accumulator) != 0) writer = i;
  }
}

BlockGraph::Place& BlockGraph::place(size_t index) {
  if (places_[index].block != begin_) places_[index] = {.block = begin_};
  return places_[index];
}

void BlockGraph::order_after(uint32_t earlier, uint32_t later, unsigned delay) {
  if (earlier == later) return;
  edges_.push(nodes_[earlier].edges, {later, delay});
  ++nodes_[later].waiting_for;
}

void BlockGraph::read(Place& where, uint32_t node, bool waits) {
  if (where.writer != none)
    order_after(where.writer, node, waits ? timing(where.writer).latency : 0);
  readers_.push(where.readers, node);
}

void BlockGraph::write(Place& where, uint32_t node, bool waits) {
  if (where.writer != none)
    order_after(where.writer, node, waits ? timing(where.writer).latency : 0);
  readers_.for_each(where.readers, [&](uint32_t reader) { order_after(reader, node, 0); });
  where.writer = node;
  where.readers = Lists<uint32_t>::empty;
}

void BlockGraph::find_dependencies() {
  edges_.clear();
  readers_.clear();
  for (uint32_t i = begin_; i <= end_; ++i) {
    const Instr& instr = program_.code[i];
    const uint32_t node = nodes_[i].leader;
    ArchitectureUse architecture = architecture_use(instr, program_.file());
    order_after(node, i, 0);
    if (node != i || (i < end_ && nodes_[i + 1].leader == node)) {
      architecture.reads &= ~ArchitectureUse::accumulator;
      architecture.writes &= ~ArchitectureUse::accumulator;
    }
    for (Reg reg : program_.uses(instr)) read(place(reg), node);
    for (unsigned bits = architecture.reads; bits != 0; bits &= bits - 1)
      read(place(std::countr_zero(bits)), node);
    for (Reg reg : program_.defs(instr)) write(place(reg), node);
    for (unsigned bits = architecture.writes; bits != 0; bits &= bits - 1)
      write(place(std::countr_zero(bits)), node);
    if (instr.order == MemoryOrder::reads) read(place(architecture_places), node, false);
    if (instr.order == MemoryOrder::writes) write(place(architecture_places), node, false);
    for (Reg reg : program_.refs(instr)) {
      Place& where = place(reg);
      ++where.mentions_left;
      where.nodes_left ^= node;
    }
  }
}

int BlockGraph::find_growth(uint32_t node) {
  int bytes = 0;
  for (uint32_t i = node; i < end_ && nodes_[i].leader == node; ++i) {
    for (Reg reg : program_.refs(program_.code[i])) {
      const Place& where = place(reg);
      const RegInfo& info = program_.regs[reg];
      const auto size = static_cast<int>(bytes_held(program_, reg, scalars_));
      if (!where.is_mentioned && live_ranges_[reg].start >= begin_ && !info.is_fixed())
        bytes += size;
      if (where.mentions_left == 1 && live_ranges_[reg].end < end_) bytes -= size;
    }
  }
  return bytes;
}

void BlockGraph::note_issue(uint32_t node) {
  nodes_[node].is_issued = true;
  for (Reg reg : program_.refs(program_.code[node])) {
    Place& where = place(reg);
    where.is_mentioned = true;
    where.nodes_left ^= nodes_[node].leader;
    if (--where.mentions_left == 1) nodes_[where.nodes_left].growth.reset();
  }
  order_.push_back(program_.code[node]);
}

}  // namespace genslc::backend
