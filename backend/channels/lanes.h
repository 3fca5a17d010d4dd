// Aligns the operands of a vector instruction, so that each of its sources is one register and all
// its constants fit in one register. As in SLP vectorisation, a "lane" in this folder is one of the
// up to four scalar operations that the instruction performs.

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
// Equivalent ways to write one lane, such as with its factors swapped.
using Alternatives = UpToFour<Lane>;

// The ways in which a node can be a lane of an instruction of this form. A move fits several forms.
Alternatives alternatives_of(const Node& node, Form form);

class LaneAligner {
 public:
  // Bundling two nodes that are computed alike costs 1. Any other pair costs at least this much.
  static constexpr unsigned unlike_cost = 8;

  LaneAligner(const Graph& graph, Bundles& bundles);

  // Picks the cheapest alternative for each lane, by branch and bound, and joins the bundles that
  // they need. It changes nothing if no choice costs less than `cost_limit`.
  std::optional<UpToFour<Lane>> align(const UpToFour<Alternatives>& lanes, unsigned cost_limit);
  // Whether both are computed by the same operations, as the components of one vector are.
  bool are_alike(NodeId a, NodeId b) const { return shapes_[a] == shapes_[b]; }

 private:
  struct Partial {
    UpToFour<Lane> lanes;
    Lane sources;  // For each source, one operand that identifies its register.
    std::array<uint32_t, 3> input_registers = {~0U, ~0U, ~0U};
    UpToFour<uint32_t> constants;
    unsigned cost = 0;
  };

  uint64_t shape_of(Operand operand) const;
  bool add_operand(Partial& partial, unsigned source, Operand operand);
  bool add_lane(Partial& partial, const Lane& lane);
  void search(const UpToFour<Alternatives>& lanes, const Partial& partial, Partial& best);

  const Graph& graph_;
  Bundles& bundles_;
  std::vector<uint64_t> shapes_;
};

}  // namespace genslc::backend::channels
