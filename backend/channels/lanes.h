// Lines up the operands of an instruction's lanes so that each source is one register, and all its
// constants fit in one.

#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>
#include <span>

#include "backend/channels/bundles.h"

namespace genslc::backend::channels {

template <class T>
using UpToFour = boost::container::static_vector<T, 4>;

// What one lane reads from each source.
using Lane = std::array<Operand, 3>;
// Ways to write a lane that all give the same value.
using Spellings = UpToFour<Lane>;

// How a node can be a lane of an instruction of this form. A move fits several.
Spellings spellings_of(const Node& node, Form form);

class LaneAligner {
 public:
  // The cost of bundling two nodes that are computed alike is 1. Any other pair costs at least
  // this.
  static constexpr unsigned unlike_cost = 8;

  LaneAligner(const Graph& graph, Bundles& bundles);

  // Picks the cheapest spelling of each lane and makes the bundles that they need. Changes nothing
  // if there is no way that costs less than `cost_limit`.
  std::optional<UpToFour<Lane>> align(const UpToFour<Spellings>& lanes, unsigned cost_limit);
  // Whether the same operations lead to both, as they do to the components of one vector.
  bool are_alike(NodeId a, NodeId b) const { return shapes_[a] == shapes_[b]; }

 private:
  struct Partial {
    UpToFour<Lane> lanes;
    Lane sources;  // An operand from the register of each.
    std::array<uint32_t, 3> input_registers = {~0U, ~0U, ~0U};
    UpToFour<uint32_t> constants;
    unsigned cost = 0;
  };

  uint64_t shape_of(Operand operand) const;
  bool add_operand(Partial& partial, unsigned source, Operand operand);
  bool add_lane(Partial& partial, const Lane& lane);
  void search(const UpToFour<Spellings>& lanes, const Partial& partial, Partial& best);

  const Graph& graph_;
  Bundles& bundles_;
  std::vector<uint64_t> shapes_;
};

}  // namespace genslc::backend::channels
