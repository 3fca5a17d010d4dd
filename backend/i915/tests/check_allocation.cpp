#include "backend/i915/tests/check_allocation.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "backend/i915/select.h"

namespace genslc::backend::i915 {
namespace {

using hw::File;

class Machine {
 public:
  Machine(const Graph& graph, std::span<const Place> places) : graph_(graph), places_(places) {}

  std::string run(std::span<const Step> steps) {
    for (const Step& step : steps) {
      if (std::exchange(phase_, step.phase) != step.phase) begin_phase();
      for (unsigned source = 0; source < 3; ++source) read(*step.pack, source);
      if (step.pack->form == Form::texture) check_texture(*step.pack);
      write(*step.pack);
    }
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      if (graph_.nodes[id].home == color_home || graph_.nodes[id].home == depth_home)
        require(is_held(id), id, "is not in its output at the end");
    }
    return fault_;
  }

 private:
  using Channel = std::pair<hw::Register, unsigned>;

  void require(bool holds, NodeId id, std::string_view problem) {
    if (!holds && fault_.empty()) fault_ = fmt::format("node {} {}", id, problem);
  }

  std::vector<Channel> channels_of(NodeId id) const {
    std::vector<Channel> channels;
    for (unsigned c = 0; c < 4; ++c) {
      if ((places_[id].channels >> c & 1) != 0) channels.emplace_back(places_[id].reg, c);
    }
    return channels;
  }

  bool is_held(NodeId id) const {
    return places_[id].channels != 0 && std::ranges::all_of(channels_of(id), [&](Channel channel) {
             return contents_.contains(channel) && contents_.at(channel) == id;
           });
  }

  void begin_phase() {
    std::erase_if(contents_,
                  [](const auto& held) { return held.first.first.file == File::unpreserved; });
    used_in_phase_.clear();
  }

  void read(const Pack& pack, unsigned source) {
    std::set<hw::Register> registers;
    for (const channels::Lane& lane : pack.lanes) {
      if (!lane[source].is_node()) continue;
      const NodeId id = lane[source].index;
      require(is_held(id), id, "is read, but its place does not hold it");
      registers.insert(places_[id].reg);
      require(registers.size() == 1, id, "is not in the same register as the rest of its source");
    }
  }

  void check_texture(const Pack& pack) {
    for (unsigned c = 0; c < 4; ++c) {
      const Operand read = pack.lanes[c][0];
      if (!read.is_node()) continue;
      const Place& place = places_[read.index];
      require(place.reg.file == File::temporary && (place.channels >> c & 1) != 0, read.index,
              "is a coordinate, but is not in its channel of an R register");
    }
    const hw::Register result = places_[pack.leader].reg;
    const bool kills = graph_.nodes[pack.leader].opcode == code_of(hw::Opcode::texkill);
    require(kills || result.file == File::temporary, pack.leader,
            "is a texel outside the R registers");
    require(kills || !used_in_phase_.contains(result), pack.leader,
            "overwrites a register that its phase has used, which may start another phase");
    if (pack.lanes[0][0].is_node()) used_in_phase_.insert(places_[pack.lanes[0][0].index].reg);
  }

  void write(const Pack& pack) {
    const hw::Register reg = places_[pack.leader].reg;
    unsigned written = 0;
    for (const NodeId id : pack.results) {
      const Node& node = graph_.nodes[id];
      const Place& place = places_[id];
      require(place.channels != 0 && place.reg == reg, id,
              "is not in its instruction's destination");
      require((written & place.channels) == 0, id, "shares a channel with another result");
      require(node.channels == 0 || place.channels == node.channels, id,
              "is not in its required channels");
      require((node.home == color_home) == (reg.file == File::color) &&
                  (node.home == depth_home) == (reg.file == File::depth),
              id, "is in the wrong file");
      require(reg.file != File::unpreserved || reg.number < hw::unpreserved_registers, id,
              "is in a U register that does not exist");
      written |= place.channels;
      for (const Channel& channel : channels_of(id)) contents_[channel] = id;
    }
    used_in_phase_.insert(reg);
  }

  const Graph& graph_;
  std::span<const Place> places_;
  std::map<Channel, NodeId> contents_;
  std::set<hw::Register> used_in_phase_;
  unsigned phase_ = 0;
  std::string fault_;
};

}  // namespace

std::string check_allocation(const Graph& graph, std::span<const Step> steps,
                             std::span<const Place> places) {
  return Machine(graph, places).run(steps);
}

}  // namespace genslc::backend::i915
