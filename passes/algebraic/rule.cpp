#include "passes/algebraic/rule.h"

#include <fmt/core.h>

#include "passes/algebraic/groups.h"

namespace genslc::passes {
namespace {

std::string to_string(const Node* node) {
  if (node->kind == Node::Kind::literal) return fmt::format("{}", node->value);
  if (node->kind == Node::Kind::variable) return {"abcdtKLM"[node->variable]};
  std::string text = fmt::format("{}(", info(node->op).name);
  for (const Node* child = node + 1; child < node + node->size; child += child->size) {
    text += (child == node + 1 ? "" : ", ") + to_string(child);
  }
  return text + ')';
}

}  // namespace

std::span<const RuleGroup* const> rule_groups() {
  static constexpr const RuleGroup* groups[] = {
      &negate_chain_rules, &vector_rules,  &matrix_chain_rules, &minmax_compare_rules,
      &set_compare_rules,  &extract_rules, &float_rules,        &function_rules,
      &clamp_rules,        &compare_rules, &select_rules,       &logic_rules,
      &integer_rules,      &bit_rules,     &late_rules,         &lowering_rules,
  };
  return groups;
}

std::string to_string(const Rule& rule) {
  return fmt::format("{} -> {}", to_string(rule.from.nodes.data()),
                     to_string(rule.to.nodes.data()));
}

}  // namespace genslc::passes
