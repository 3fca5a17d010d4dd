// A quick filter that rejects most rules for an instruction without matching them.

#pragma once

#include <vector>

#include "ir/code.h"
#include "passes/algebraic/rule.h"

namespace genslc::passes {

// A bit mask of facts about operands: either those that hold for an instruction, or those that a
// rule needs.
struct OperandFacts {
  static OperandFacts of(const Code& code, std::span<const Value> operands);
  static OperandFacts of(const Pattern& pattern);

  bool is_met_by(const OperandFacts& actual, bool may_swap) const {
    const auto has = [](uint64_t needed, uint64_t facts) { return (needed & ~facts) == 0; };
    if (!has(of_any, actual.of_any) || !has(of_each[2], actual.of_each[2])) return false;
    return (has(of_each[0], actual.of_each[0]) && has(of_each[1], actual.of_each[1])) ||
           (may_swap && has(of_each[0], actual.of_each[1]) && has(of_each[1], actual.of_each[0]));
  }

  uint64_t of_any = 0;
  std::array<uint64_t, 4> of_each{};
};

struct IndexedRule {
  OperandFacts needs;
  uint8_t tiers;
  uint8_t group;
  const Rule* rule;
};

// The rules whose root is this operation, in order of priority.
std::span<const IndexedRule> rules_for(Op op);

}  // namespace genslc::passes
