#include "backend/channels/packer.h"

#include <algorithm>
#include <bitset>
#include <random>
#include <utility>

namespace genslc::backend::channels {
namespace {

constexpr unsigned any_cost = ~0U;
constexpr unsigned alike_only = LaneAligner::unlike_cost;

// The terms of a chain of multiply-adds, from its last node back.
struct Chain {
  UpToFour<NodeId> nodes;
  UpToFour<Alternatives> terms;
  Operand addend;
};

Alternatives as_term(Operand a, Operand b, Operand addend = zero) {
  return {{a, b, addend}, {b, a, addend}};
}

class Packer {
 public:
  Packer(const Graph& graph, uint32_t seed)
      : nodes_(graph.nodes),
        uses_(graph.use_counts()),
        bundles_(graph),
        aligner_(graph, bundles_),
        random_(seed),
        skip_period_(seed == 0 ? 0 : 3 + seed % 4 * 3) {
    for (NodeId id = 0; id < nodes_.size(); ++id) add_node(id);
    depth_limit_ = texture_depth();
  }

  Packing run() {
    merge_bundled_nodes();
    merge_pairs([&](NodeId a, NodeId b) { return aligner_.are_alike(a, b) && !skips_step(); },
                alike_only);
    form_remaining_dots(3);
    form_remaining_dots(2);
    merge_pairs([&](NodeId, NodeId) { return !skips_step(); }, 1);
    skip_period_ = 0;
    merge_pairs([](NodeId, NodeId) { return true; }, any_cost);
    std::erase_if(packs_, [](const Pack& pack) { return pack.results.empty(); });
    return {std::move(packs_), std::move(bundles_)};
  }

 private:
  // Pack n starts with node n alone, and becomes empty when that node is merged into another pack.
  void add_node(NodeId id) {
    const Node& node = nodes_[id];
    const auto [a, b, c, d] = node.operands;
    Pack& pack = packs_.emplace_back(node.form, id);
    pack_of_.push_back(node.form == Form::texel ? a.index : id);
    packs_[pack_of_[id]].results.push_back(id);
    if (node.is_alu()) pack.lanes = {{a, b, c}};
    if (node.form == Form::texture) pack.lanes = {{a}, {b}, {c}, {d}};
    std::bitset<most_nodes>& ancestors = ancestors_.emplace_back();
    for (const Operand operand : node.operands) {
      if (operand.is_node()) (ancestors |= ancestors_[operand.index]).set(operand.index);
    }
  }

  bool skips_step() { return skip_period_ != 0 && random_() % skip_period_ == 0; }
  bool can_grow(NodeId id) const {
    return packs_[id].form < Form::scalar && !packs_[id].results.empty();
  }
  bool share_register(NodeId a, NodeId b) const { return bundles_.find(a) == bundles_.find(b); }

  // If such a move is not packed with others, the target may be able to remove it. So other nodes
  // are packed first.
  bool moves_texel_in_place(const Node& node) const {
    if (!node.is_move() || !node.operands[0].is_node()) return false;
    const Node& source = nodes_[node.operands[0].index];
    return !source.is_alu() && source.channels == node.channels;
  }

  void merge_bundled_nodes() {
    for (NodeId id = nodes_.size(); id-- > 0;) {
      if (!can_grow(id) || moves_texel_in_place(nodes_[id])) continue;
      if (prefers_dot(id) && !skips_step() && try_dot(id, 3, alike_only)) continue;
      merge_with_bundle(id);
    }
  }

  void merge_with_bundle(NodeId id) {
    for (const bool wants_alike : {true, false}) {
      for (NodeId other = nodes_.size(); other-- > 0;) {
        if (other == id || !can_grow(other) || !share_register(id, other)) continue;
        if (aligner_.are_alike(id, other) == wants_alike && (wants_alike || !skips_step()))
          try_merge(id, other, any_cost);
      }
    }
  }

  // n sums of m products take either n dot products or m vector multiply-adds.
  bool prefers_dot(NodeId id) const {
    const size_t terms = chain_from(id, 4).terms.size();
    if (terms < 2) return false;
    size_t sums = 0;
    for (NodeId other = 0; other < nodes_.size(); ++other)
      sums += aligner_.are_alike(id, other) && share_register(id, other) ? 1 : 0;
    return sums <= std::max<size_t>(terms, 3);
  }

  void merge_pairs(auto&& is_wanted, unsigned cost_limit) {
    for (NodeId id = nodes_.size(); id-- > 0;) {
      if (!can_grow(id)) continue;
      merge_with_bundle(id);
      for (NodeId other = id; other-- > 0;) {
        if (can_grow(other) && is_wanted(id, other)) try_merge(id, other, cost_limit);
      }
    }
  }

  void form_remaining_dots(size_t fewest_terms) {
    for (NodeId id = nodes_.size(); id-- > 0;) {
      if (!can_grow(id)) continue;
      merge_with_bundle(id);
      if (!skips_step()) try_dot(id, fewest_terms, any_cost);
    }
  }

  bool is_lone_multiply_add(NodeId id) const {
    return packs_[id].form == Form::multiply_add && packs_[id].results.size() == 1;
  }

  bool continues_chain(Operand operand) const {
    const NodeId id = operand.index;
    return operand.is_node() && is_lone_multiply_add(id) && uses_[id] == 1 &&
           !nodes_[id].saturate && nodes_[id].home == no_home;
  }

  Chain chain_from(NodeId last, size_t most_terms) const {
    Chain chain{.addend = Operand::of(last)};
    if (!is_lone_multiply_add(last)) return chain;
    do {
      auto [a, b, c, unused] = nodes_[chain.addend.index].operands;
      if (b == one && !continues_chain(c) && continues_chain(a)) std::swap(a, c);
      chain.nodes.push_back(chain.addend.index);
      chain.terms.push_back(as_term(a.negated_if(chain.addend.negated), b));
      chain.addend = c.negated_if(chain.addend.negated);
    } while (chain.terms.size() < most_terms && continues_chain(chain.addend));
    return chain;
  }

  bool try_dot(NodeId id, size_t fewest_terms, unsigned cost_limit) {
    for (size_t length = 4; length >= 2; --length) {
      const Chain chain = chain_from(id, length);
      if (chain.terms.size() != length) continue;
      UpToFour<Alternatives> terms = chain.terms;
      if (chain.addend != zero && length < 4) terms.push_back(as_term(chain.addend, one));
      if ((chain.addend == zero || length < 4) && terms.size() >= fewest_terms &&
          try_terms(chain.nodes, terms, cost_limit))
        return true;
      if (length != 2 || fewest_terms > 2) continue;
      const Lane first = chain.terms[0][0];
      terms = {as_term(first[0], first[1], chain.addend), chain.terms[1]};
      return try_terms(chain.nodes, terms, cost_limit);
    }
    return false;
  }

  bool try_terms(const UpToFour<NodeId>& chain, const UpToFour<Alternatives>& terms,
                 unsigned cost_limit) {
    const std::optional<UpToFour<Lane>> lanes = aligner_.align(terms, cost_limit);
    if (!lanes) return false;
    for (const NodeId id : chain) packs_[id] = {};
    packs_[chain[0]] = {Form::dot, chain[0], {chain[0]}, *lanes};
    return true;
  }

  static bool ignores_saturation(const Node& node) {
    return node.is_move() && (node.operands[0] == zero || node.operands[0] == one);
  }

  // Returns the member whose operation can compute all the members, if there is one.
  std::optional<NodeId> leader_of(const UpToFour<NodeId>& members) const {
    const NodeId leader = std::ranges::max(members, {}, [&](NodeId id) {
      return std::pair(!nodes_[id].is_move(), !ignores_saturation(nodes_[id]));
    });
    const auto follows = [&](NodeId id) {
      const Node& node = nodes_[id];
      return (node.is_move() || node.opcode == nodes_[leader].opcode) &&
             (node.saturate == nodes_[leader].saturate || ignores_saturation(node));
    };
    return std::ranges::all_of(members, follows) ? std::optional(leader) : std::nullopt;
  }

  void try_merge(NodeId kept, NodeId taken, unsigned cost_limit) {
    if (packs_[kept].results.size() + packs_[taken].results.size() > 4) return;
    UpToFour<NodeId> members = packs_[kept].results;
    for (const NodeId id : packs_[taken].results) {
      for (const NodeId other : packs_[kept].results) {
        if (ancestors_[id][other] || ancestors_[other][id]) return;
      }
      members.push_back(id);
    }
    const std::optional<NodeId> leader = leader_of(members);
    if (!leader) return;
    const Form form = nodes_[*leader].form;
    const size_t checkpoint = bundles_.checkpoint();
    if (!bundles_.join(kept, taken)) return;
    UpToFour<Alternatives> alternatives;
    for (const NodeId id : members) alternatives.push_back(alternatives_of(nodes_[id], form));
    const std::optional<UpToFour<Lane>> lanes = aligner_.align(alternatives, cost_limit);
    if (!lanes || !try_replace(kept, taken, {form, *leader, members, *lanes}))
      bundles_.restore(checkpoint);
  }

  bool try_replace(NodeId kept, NodeId taken, const Pack& merged) {
    const Pack old_kept = std::exchange(packs_[kept], merged);
    const Pack old_taken = std::exchange(packs_[taken], {});
    for (const NodeId id : old_taken.results) pack_of_[id] = kept;
    if (texture_depth() <= depth_limit_) return true;
    packs_[kept] = old_kept;
    packs_[taken] = old_taken;
    for (const NodeId id : old_taken.results) pack_of_[id] = taken;
    return false;
  }

  // The length of the longest chain of dependent texture reads. If the packs form a cycle, the
  // result is at least `endless`.
  unsigned texture_depth() {
    depths_.assign(packs_.size(), unvisited);
    unsigned deepest = 0;
    for (NodeId id = 0; id < packs_.size(); ++id) {
      if (!packs_[id].results.empty()) deepest = std::max(deepest, depth_of(id));
    }
    return deepest;
  }

  unsigned depth_of(NodeId id) {
    if (depths_[id] != unvisited) return depths_[id];
    depths_[id] = endless;
    const unsigned step = packs_[id].form == Form::texture ? 1 : 0;
    unsigned depth = 0;
    packs_[id].for_each_node_read(
        [&](NodeId read) { depth = std::max(depth, depth_of(pack_of_[read]) + step); });
    return depths_[id] = depth;
  }

  static constexpr unsigned unvisited = ~0U, endless = most_nodes;

  const std::vector<Node>& nodes_;
  std::vector<unsigned> uses_;
  std::vector<std::bitset<most_nodes>> ancestors_;
  Bundles bundles_;
  LaneAligner aligner_;
  std::vector<Pack> packs_;
  std::vector<NodeId> pack_of_;
  std::vector<unsigned> depths_;
  unsigned depth_limit_ = 0;
  std::minstd_rand random_;
  unsigned skip_period_;  // One step in this many is skipped at random. If zero, none is.
};

}  // namespace

Packing pack(const Graph& graph, uint32_t seed) { return Packer(graph, seed).run(); }

}  // namespace genslc::backend::channels
