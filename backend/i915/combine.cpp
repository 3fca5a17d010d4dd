#include "backend/i915/combine.h"

#include <algorithm>
#include <bit>

namespace genslc::backend::i915 {
namespace {

// Copies the nodes for which visit(id, node) is true. It may change the node, whose operands are
// already the new ones, and add others before it.
void rebuild(Graph& graph, auto&& visit) {
  std::vector<Node> old;
  old.swap(graph.nodes);
  std::vector<NodeId> moved(old.size());
  for (NodeId id = 0; id < old.size(); ++id) {
    for (Operand& operand : old[id].operands) {
      if (operand.is_node()) operand.index = moved[operand.index];
    }
    if (visit(id, old[id])) moved[id] = graph.add(old[id]);
  }
}

void remove_dead(Graph& graph) {
  std::vector<bool> is_live(graph.nodes.size());
  for (NodeId id = graph.nodes.size(); id-- > 0;) {
    const Node& node = graph.nodes[id];
    if (node.home <= depth_home || node.opcode == code_of(hw::Opcode::texkill)) is_live[id] = true;
    if (!is_live[id]) continue;
    for (const Operand operand : node.operands) {
      if (operand.is_node()) is_live[operand.index] = true;
    }
    if (node.form == Form::texture) std::fill_n(is_live.begin() + id, 4, true);
  }
  rebuild(graph, [&](NodeId id, const Node&) -> bool { return is_live[id]; });
}

bool is_true_sum(const Node& node) { return node.is_sum() && !node.is_move(); }

// A product is fused into a sum only if all its users are sums, so that it can become dead.
void fuse_products(Graph& graph) {
  const std::vector<unsigned> uses = graph.use_counts();
  std::vector<unsigned> uses_in_sums(uses.size());
  for (const Node& node : graph.nodes) {
    for (const Operand operand : node.operands) {
      if (operand.is_node() && is_true_sum(node)) ++uses_in_sums[operand.index];
    }
  }
  const auto fusion_score = [&](Operand term) {
    if (!term.is_node() || uses_in_sums[term.index] != uses[term.index]) return 0;
    const Node& node = graph.nodes[term.index];
    return !node.is_product() || node.saturate ? 0 : uses[term.index] == 1 ? 2 : 1;
  };
  for (Node& node : graph.nodes) {
    if (!is_true_sum(node)) continue;
    Operand addend = node.operands[0];
    Operand product = node.operands[2];
    if (fusion_score(addend) > fusion_score(product)) std::swap(addend, product);
    if (fusion_score(product) == 0) continue;
    const auto [a, b, c, d] = graph.nodes[product.index].operands;
    node.operands = {a.negated_if(product.negated), b, addend};
  }
}

// Negates a node in place. Returns false if its operation cannot express that.
bool negate(Node& node) {
  if (node.saturate) return false;
  auto& [a, b, c, d] = node.operands;
  if (node.form == Form::multiply_add) {
    node.operands = {-a, b, -c};
  } else if (node.form == Form::choice) {
    node.operands = {a, -b, -c};
  } else if (node.form == Form::extremum) {
    node.operands = {-a, -b};
    node.opcode ^= code_of(hw::Opcode::min) ^ code_of(hw::Opcode::max);
  } else {
    return false;
  }
  return true;
}

void absorb_moves(Graph& graph) {
  const std::vector<unsigned> uses = graph.use_counts();
  for (Node& node : graph.nodes) {
    const Operand moved = node.operands[0];
    if (!node.is_move() || !moved.is_node() || uses[moved.index] != 1) continue;
    Node source = graph.nodes[moved.index];
    if (source.home != channels::no_home || (moved.negated && !negate(source))) continue;
    source.saturate |= node.saturate;
    source.home = node.home;
    source.channels = node.channels;
    node = source;
  }
  remove_dead(graph);
}

// Copies a chain of multiply-adds, with `addend` added to its innermost product. Returns the
// operands for the chain's last node.
std::array<Operand, 4> with_addend(Graph& graph, Operand chain, Operand addend) {
  Node link = graph.nodes[chain.index];
  if (chain.negated) negate(link);
  const auto [a, b, rest, unused] = link.operands;
  if (rest == zero) return {a, b, addend};
  link.operands = with_addend(graph, rest, addend);
  return {a, b, Operand::of(graph.add(link))};
}

// Whether the coordinate's channels are those of one register already.
bool is_in_place(const Graph& graph, const Node& texture) {
  for (unsigned i = 0; i < 4; ++i) {
    const Operand operand = texture.operands[i];
    if ((texture.coordinate_channels >> i & 1) == 0) continue;
    if (!operand.is_node() || operand.negated) return false;
    const Node& node = graph.nodes[operand.index];
    if ((node.channels >> i & 1) == 0 || node.home != graph.nodes[texture.operands[0].index].home)
      return false;
  }
  return true;
}

void gather_coordinate(Graph& graph, Node& texture, bool shares) {
  const uint32_t home = graph.add_home(false);
  std::map<Operand, NodeId> holders;
  for (unsigned i = 0; i < 4; ++i) {
    Operand& operand = texture.operands[i];
    if ((texture.coordinate_channels >> i & 1) == 0) continue;
    if (!holders.contains(operand)) {
      const bool moves_in = shares && operand.is_node() && !operand.negated &&
                            graph.nodes[operand.index].home == channels::no_home;
      holders[operand] = moves_in ? operand.index : graph.add(move_of(operand));
    }
    operand = Operand::of(holders[operand]);
    graph.nodes[operand.index].home = home;
    graph.nodes[operand.index].channels |= 1U << i;
  }
}

}  // namespace

void combine(Graph& graph) {
  remove_dead(graph);
  fuse_products(graph);
  remove_dead(graph);
  absorb_moves(graph);
}

void sink_addends(Graph& graph) {
  const std::vector<unsigned> old_uses = graph.use_counts();
  // The node has one use, and is a chain of multiply-adds that ends in a product.
  std::vector<bool> is_chain;
  const auto starts_chain = [&](Operand operand) {
    return operand.is_node() && is_chain[operand.index];
  };
  rebuild(graph, [&](NodeId id, Node& node) {
    if (is_true_sum(node)) {
      Operand chain = node.operands[0];
      Operand addend = node.operands[2];
      if (!starts_chain(chain)) std::swap(chain, addend);
      if (starts_chain(chain)) node.operands = with_addend(graph, chain, addend);
    }
    is_chain.resize(graph.nodes.size());
    is_chain.push_back(node.form == Form::multiply_add && old_uses[id] == 1 && !node.saturate &&
                       (node.is_product() || starts_chain(node.operands[2])));
    return true;
  });
  remove_dead(graph);
}

void place_coordinates(Graph& graph, const std::vector<bool>& is_in_input, bool shares) {
  using Coordinate = std::pair<std::array<Operand, 4>, uint8_t>;
  std::map<Coordinate, std::array<Operand, 4>> gathered;
  rebuild(graph, [&](NodeId id, Node& node) {
    if (node.form != Form::texture || is_in_input[id] || is_in_place(graph, node)) return true;
    const auto [entry, is_new] = gathered.try_emplace({node.operands, node.coordinate_channels});
    if (is_new) {
      gather_coordinate(graph, node, shares);
      entry->second = node.operands;
    }
    node.operands = entry->second;
    return true;
  });
  absorb_moves(graph);
}

}  // namespace genslc::backend::i915
