#include "backend/channels/lanes.h"

#include <algorithm>

namespace genslc::backend::channels {
namespace {

using Kind = Operand::Kind;

uint64_t mix(uint64_t a, uint64_t b) {
  const uint64_t product = (a * 31 + b + 1) * 0x9E3779B97F4A7C15;
  return product ^ product >> 29;
}

}  // namespace

Alternatives alternatives_of(const Node& node, Form form) {
  const auto [a, b, c, unused] = node.operands;
  if (node.is_move()) {
    if (form == Form::multiply_add) return {{a, one, zero}, {one, a, zero}, {zero, one, a}};
    if (form == Form::extremum) return {{a, a, zero}};
    if (form == Form::choice) return {{zero, a, zero}, {-one, zero, a}};
    return {};
  }
  if (node.is_sum()) return {{a, one, c}, {c, one, a}, {one, a, c}, {one, c, a}};
  if (form == Form::multiply_add || form == Form::extremum) return {{a, b, c}, {b, a, c}};
  return {{a, b, c}};
}

LaneAligner::LaneAligner(const Graph& graph, Bundles& bundles) : graph_(graph), bundles_(bundles) {
  for (const Node& node : graph.nodes) {
    const auto [a, b, c, unused] = node.operands;
    const uint64_t operands =
        node.is_sum() ? shape_of(a) + shape_of(c) : mix(shape_of(a) + shape_of(b), shape_of(c));
    shapes_.push_back(node.is_alu() ? mix(operands, node.opcode) : mix(node.home, 0));
  }
}

uint64_t LaneAligner::shape_of(Operand operand) const {
  if (operand.is(Kind::input)) return mix(graph_.inputs[operand.index].vector, 1);
  return operand.is_node() ? shapes_[operand.index] : 0;
}

bool LaneAligner::add_operand(Partial& partial, unsigned source, Operand operand) {
  if (operand.is(Kind::zero) || operand.is(Kind::one)) return true;
  Operand& first = partial.sources[source];
  if (first == zero) first = operand;
  if (first.kind != operand.kind) return false;
  if (operand.is(Kind::input))
    return (partial.input_registers[source] &= graph_.inputs[operand.index].registers) != 0;
  if (operand.is(Kind::constant)) {
    if (std::ranges::count(partial.constants, operand.index) != 0) return true;
    if (partial.constants.size() == 4) return false;
    partial.constants.push_back(operand.index);
    return true;
  }
  if (bundles_.find(first.index) == bundles_.find(operand.index)) return true;
  const bool same_opcode = graph_.nodes[first.index].opcode == graph_.nodes[operand.index].opcode;
  partial.cost += are_alike(first.index, operand.index) ? 1 : unlike_cost * (same_opcode ? 1 : 2);
  return bundles_.join(first.index, operand.index);
}

bool LaneAligner::add_lane(Partial& partial, const Lane& lane) {
  partial.lanes.push_back(lane);
  return add_operand(partial, 0, lane[0]) && add_operand(partial, 1, lane[1]) &&
         add_operand(partial, 2, lane[2]);
}

void LaneAligner::search(const UpToFour<Alternatives>& lanes, const Partial& partial,
                         Partial& best) {
  if (partial.lanes.size() == lanes.size()) {
    best = partial;
    return;
  }
  const size_t checkpoint = bundles_.checkpoint();
  for (const Lane& lane : lanes[partial.lanes.size()]) {
    if (partial.cost >= best.cost) return;
    Partial longer = partial;
    if (add_lane(longer, lane) && longer.cost < best.cost) search(lanes, longer, best);
    bundles_.restore(checkpoint);
  }
}

std::optional<UpToFour<Lane>> LaneAligner::align(const UpToFour<Alternatives>& lanes,
                                                 unsigned cost_limit) {
  Partial best{.cost = cost_limit};
  search(lanes, {}, best);
  if (best.lanes.empty()) return std::nullopt;
  Partial made;
  for (const Lane& lane : best.lanes) add_lane(made, lane);
  return best.lanes;
}

}  // namespace genslc::backend::channels
