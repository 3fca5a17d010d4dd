#pragma once

#include "passes/algebraic/simplifier.h"

namespace genslc::passes {

// One attempt to apply a rule to an instruction that is about to be emitted.
class Match {
 public:
  Match(Simplifier& builder, const Rule& rule, Type type) : b_(builder), rule_(rule), type_(type) {}

  // The replacement, or none if the rule does not apply.
  Value apply(std::span<const Value> operands);

 private:
  bool match_operands(unsigned index, std::span<const Value> operands);
  bool match_from(unsigned index);
  bool match_variable(unsigned index, Inst inst);
  Value build(const Pattern& pattern);

  Simplifier& b_;
  const Rule& rule_;
  Type type_;
  std::array<Value, Pattern::max_nodes> at_node_;
  std::array<Value, Pattern::max_variables> variables_{};
  uint8_t bound_ = 0;
};

}  // namespace genslc::passes
