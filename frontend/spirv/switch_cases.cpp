#include "frontend/spirv/switch_cases.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace genslc::frontend {
namespace {

constexpr size_t chains_in_a_leaf = 4;

// Literals that are adjacent in sorted order and lead to the same chain.
struct Run {
  uint64_t first_literal;
  uint32_t chain;
};

std::vector<Run> runs_of(std::span<const Chain> chains) {
  std::vector<Run> runs;
  for (uint32_t i = 0; i < chains.size(); ++i) {
    for (const Case& one : chains[i]) {
      for (uint64_t literal : one.literals) runs.push_back({literal, i});
    }
  }
  std::ranges::sort(runs, {}, [](Run run) { return std::pair(run.first_literal, run.chain); });
  runs.erase(std::ranges::unique(runs, {}, &Run::chain).begin(), runs.end());
  return runs;
}

std::vector<Chain> by_least_literal(std::vector<Chain> chains) {
  std::vector<Chain> sorted;
  for (Run run : runs_of(chains)) {
    if (!chains[run.chain].empty()) sorted.push_back(std::exchange(chains[run.chain], {}));
  }
  return sorted;
}

void search(ir::Builder& b, Value key, std::span<const Run> runs, size_t leaf_size,
            const auto& emit) {
  if (runs.size() <= leaf_size) return emit(runs);
  const size_t half = runs.size() / 2;
  b.begin_if(b.ult(key, b.constant(b.type_of(key), runs[half].first_literal)));
  search(b, key, runs.first(half), leaf_size, emit);
  b.begin_else();
  search(b, key, runs.subspan(half), leaf_size, emit);
  b.end();
}

Value find_chain_number(ir::Builder& b, Locals& locals, Value selector, std::span<const Run> runs) {
  const uint32_t slot = locals.create_slot(std::array{b.i32(0)});
  search(b, selector, runs, 1,
         [&](std::span<const Run> leaf) { locals.put(slot, std::array{b.i32(leaf[0].chain)}); });
  return locals.get(slot, 0);
}

}  // namespace

std::vector<Case> cases_of(Instruction inst, ir::Type selector) {
  std::vector<Case> cases;
  std::unordered_map<Id, size_t> position_of;
  const unsigned literal_words = selector.bits == 64 ? 2 : 1;
  for (unsigned word = 3; word < inst.size(); word += literal_words + 1) {
    const Id label = inst[word + literal_words];
    if (label == inst[2]) continue;
    const auto [position, is_new] = position_of.try_emplace(label, cases.size());
    if (is_new) cases.push_back({label});
    cases[position->second].literals.push_back((inst[word] | uint64_t{inst[word + 1]} << 32) &
                                               selector.mask());
  }
  cases.push_back({inst[2]});
  return cases;
}

std::vector<Chain> chains_of(std::vector<Case> cases) {
  std::unordered_map<Id, Case*> by_label;
  std::unordered_set<Id> fallen_into;
  for (Case& one : cases) {
    by_label[one.label] = &one;
    require(one.falls_into == no_id || fallen_into.insert(one.falls_into).second,
            "two cases fall into one");
  }
  std::vector<Chain> chains;
  size_t chained = 0;
  for (const Case& first : cases) {
    if (fallen_into.contains(first.label)) continue;
    Chain& chain = chains.emplace_back();
    for (Id label = first.label; label != no_id; label = chain.back().falls_into)
      chain.push_back(*by_label.at(label));
    chained += chain.size();
  }
  require(chained == cases.size(), "cases fall into each other");
  const auto with_default = std::ranges::find_if(chains, has_default);
  if (with_default != chains.end()) std::rotate(with_default, with_default + 1, chains.end());
  return chains;
}

bool has_default(const Chain& chain) { return std::ranges::any_of(chain, &Case::is_default); }

Value matches(ir::Builder& b, Value selector, std::span<const Case> cases) {
  Value any = Value::none;
  for (const Case& one : cases) {
    for (uint64_t literal : one.literals) {
      const Value is_equal = b.ieq(selector, b.constant(b.type_of(selector), literal));
      any = any == Value::none ? is_equal : b.ior(any, is_equal);
    }
  }
  return any == Value::none ? b.boolean(false) : any;
}

// A chain's code is emitted once, so it must be at a single leaf of the search. If the literals of
// two chains interleave, a first search maps the selector to its chain's number, and a second
// searches on that number.
void search_chains(ir::Builder& b, Locals& locals, Value selector, std::vector<Chain> chains,
                   const std::function<void(std::span<const Chain>)>& emit) {
  chains = by_least_literal(std::move(chains));
  std::vector<Run> runs = runs_of(chains);
  Value key = selector;
  if (runs.size() != chains.size()) {
    key = find_chain_number(b, locals, selector, runs);
    runs.clear();
    for (uint32_t i = 0; i < chains.size(); ++i) runs.push_back({i, i});
  }
  search(b, key, runs, chains_in_a_leaf, [&](std::span<const Run> leaf) {
    emit(std::span(chains).subspan(leaf[0].chain, leaf.size()));
  });
}

}  // namespace genslc::frontend
