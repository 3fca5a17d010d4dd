#include "passes/algebraic/rule_index.h"

#include <cmath>

namespace genslc::passes {
namespace {

constexpr uint64_t equal_operands = 1;
constexpr uint64_t zero_or_unit = 2;

// Several operations hash to the same bit. That only lets more rules pass the filter.
constexpr uint64_t is_op(Op op) { return uint64_t{4} << static_cast<unsigned>(op) % 37; }
constexpr uint64_t reads_op(Op op) { return uint64_t{1} << (39 + static_cast<unsigned>(op) % 25); }

// A `vec` may consist of constants, so it counts as a constant.
Op op_of(Inst inst) { return inst.is(Op::vec) ? Op::constant : inst.op(); }

uint64_t facts_of(Inst inst) {
  uint64_t facts = is_op(op_of(inst));
  if (inst.is(Op::vec)) return facts | zero_or_unit;
  if (inst.is_constant()) {
    const double size = inst.type().is_float() ? inst.as_double() : double(inst.as_signed());
    return size == 0 || std::abs(size) == 1 ? facts | zero_or_unit : facts;
  }
  for (Value operand : inst.operands()) facts |= reads_op(op_of(inst.code()[operand]));
  return facts;
}

bool fixes_op(const Node& node) {
  return node.kind != Node::Kind::variable || (node.requirements & is_constant) != 0;
}

uint64_t needs_of(const Node* node) {
  if (!fixes_op(*node)) return 0;
  uint64_t needs = is_op(node->op);
  if (node->kind == Node::Kind::literal && (node->value == 0 || std::abs(node->value) == 1))
    needs |= zero_or_unit;
  for (const Node* child = node + 1; child < node + node->size; child += child->size) {
    if (fixes_op(*child)) needs |= reads_op(child->op);
  }
  return needs;
}

}  // namespace

OperandFacts OperandFacts::of(const Code& code, std::span<const Value> operands) {
  OperandFacts summary;
  for (size_t i = 0; i < operands.size(); ++i) {
    summary.of_any |= summary.of_each[i] = facts_of(code[operands[i]]);
    if (i > 0 && (operands[i] == operands[0] || operands[i] == operands[i - 1]))
      summary.of_any |= equal_operands;
  }
  return summary;
}

OperandFacts OperandFacts::of(const Pattern& pattern) {
  OperandFacts summary;
  unsigned variables = 0;
  for (unsigned i = 1, operand = 0; i < pattern.root().size; i += pattern.nodes[i].size) {
    const Node& node = pattern.nodes[i];
    summary.of_any |= summary.of_each[operand++] = needs_of(&node);
    if (node.kind != Node::Kind::variable) continue;
    if ((variables >> node.variable & 1) != 0) summary.of_any |= equal_operands;
    variables |= 1U << node.variable;
  }
  return summary;
}

std::span<const IndexedRule> rules_for(Op op) {
  static const auto index = [] {
    std::array<std::vector<IndexedRule>, op_count> built;
    for (uint8_t number = 0; const RuleGroup* group : rule_groups()) {
      for (const Rule& rule : group->rules) {
        built[static_cast<size_t>(rule.from.root().op)].push_back(
            {OperandFacts::of(rule.from), group->tiers, number, &rule});
      }
      ++number;
    }
    return built;
  }();
  return index[static_cast<size_t>(op)];
}

}  // namespace genslc::passes
