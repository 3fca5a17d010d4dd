// Linear-scan register allocation over single channels. Several bundles share a register when the
// channels that they need are free during their live ranges.

#include "backend/i915/allocate.h"

#include <algorithm>

namespace genslc::backend::i915 {
namespace {

using hw::File;

class Allocator {
 public:
  Allocator(const Graph& graph, const channels::Bundles& bundles, std::span<const Step> steps)
      : nodes_(graph.nodes),
        bundles_(bundles),
        steps_(steps),
        ranges_(nodes_.size()),
        members_(nodes_.size()),
        places_(nodes_.size()) {
    for (size_t time = 0; time < steps.size(); ++time) {
      steps[time].pack->for_each_node_read([&](NodeId node) { ranges_[node].end = time; });
      for (const NodeId node : steps[time].pack->results) {
        ranges_[node] = {time, time};
        members_[bundles.find(node)].push_back(node);
      }
    }
  }

  std::vector<Place> run() {
    for (const Step& step : steps_) {
      const NodeId first = step.pack->results[0];
      if (places_[first].channels == 0) place(members_[bundles_.find(first)]);
    }
    return std::move(places_);
  }

 private:
  struct LiveRange {
    size_t begin = 0, end = 0;
  };
  using Bundle = std::vector<NodeId>;  // The members are in the order in which they are written.

  void place(const Bundle& bundle) {
    const Node& first = nodes_[bundle[0]];
    if (first.home <= depth_home)
      return place_at(bundle, {first.home == color_home ? File::color : File::depth});
    // TEXKILL's result is never read, and no U register is live during texture instructions.
    if (first.opcode == code_of(hw::Opcode::texkill)) return place_at(bundle, {File::unpreserved});
    for (uint8_t number = 0; !try_register(bundle, {File::temporary, number}); ++number) {
      if (number == 0xFF) throw ir::Error::over_limit("the shader does not fit i915's temporaries");
      if (number + 1U != hw::limits.temporaries || !stays_in_arithmetic(bundle)) continue;
      for (uint8_t spare = 0; spare < hw::unpreserved_registers; ++spare) {
        if (try_register(bundle, {File::unpreserved, spare})) return;
      }
    }
  }

  void place_at(const Bundle& bundle, hw::Register reg) {
    for (const NodeId node : bundle) places_[node] = {reg, nodes_[node].channels};
  }

  bool stays_in_arithmetic(const Bundle& bundle) const {
    return nodes_[bundle[0]].is_alu() && std::ranges::all_of(bundle, [&](NodeId node) {
             return steps_[ranges_[node].end].phase == steps_[ranges_[bundle[0]].begin].phase;
           });
  }

  // Whether an earlier texture read of the same phase takes its coordinate from this register.
  // Overwriting the register might then start a new phase.
  bool is_coordinate_earlier_in_phase(hw::Register reg, size_t time) const {
    for (size_t t = time; t-- > 0 && steps_[t].phase == steps_[time].phase;) {
      const Operand coordinate = steps_[t].pack->lanes[0][0];
      if (coordinate.is_node() && places_[coordinate.index].reg == reg) return true;
    }
    return false;
  }

  bool try_register(const Bundle& bundle, hw::Register reg) {
    if (!nodes_[bundle[0]].is_alu() &&
        is_coordinate_earlier_in_phase(reg, ranges_[bundle[0]].begin))
      return false;
    std::array<size_t, 4>& busy_until = busy_until_[reg];
    unsigned taken = 0;
    for (const NodeId node : bundle) taken |= nodes_[node].channels;
    channels::UpToFour<uint8_t> chosen;
    for (const NodeId node : bundle) {
      unsigned free = 0;
      for (unsigned c = 0; c < 4; ++c) free |= busy_until[c] <= ranges_[node].begin ? 1U << c : 0;
      const unsigned lowest = 1U << std::countr_zero((free & ~taken) | 0x10);
      const unsigned wanted = nodes_[node].channels != 0 ? nodes_[node].channels : lowest;
      if ((wanted & ~free) != 0) return false;
      taken |= wanted;
      chosen.push_back(wanted);
    }
    for (size_t i = 0; i < bundle.size(); ++i) {
      places_[bundle[i]] = {reg, chosen[i]};
      for (unsigned c = 0; c < 4; ++c) {
        if ((chosen[i] >> c & 1) != 0) busy_until[c] = ranges_[bundle[i]].end;
      }
    }
    return true;
  }

  const std::vector<Node>& nodes_;
  const channels::Bundles& bundles_;
  std::span<const Step> steps_;
  std::vector<LiveRange> ranges_;
  std::vector<Bundle> members_;
  std::vector<Place> places_;
  std::map<hw::Register, std::array<size_t, 4>> busy_until_;
};

}  // namespace

std::vector<Place> allocate(const Graph& graph, const channels::Bundles& bundles,
                            std::span<const Step> steps) {
  return Allocator(graph, bundles, steps).run();
}

}  // namespace genslc::backend::i915
