#include "passes/algebraic/match.h"

#include <algorithm>
#include <cmath>

#include "passes/algebraic/instantiate.h"

namespace genslc::passes {
namespace {

bool is_literal(Inst inst, double value) {
  if (inst.is_constant()) return inst.bits() == literal_bits(value, inst.type());
  return inst.is(Op::vec) && std::ranges::all_of(inst.operands(), [&](Value scalar) {
           return is_literal(inst.code()[scalar], value);
         });
}

// Whether a constant is so large or small that reassociating it could overflow or underflow where
// the original order did not.
bool is_extreme(Inst inst) {
  if (inst.is(Op::vec)) {
    return std::ranges::any_of(inst.operands(),
                               [&](Value v) { return is_extreme(inst.code()[v]); });
  }
  if (!inst.is_constant() || !inst.type().is_float()) return false;
  const double size = std::abs(inst.as_double());
  const double limit = inst.type() == Type::f16 ? 0x1p4 : 0x1p22;
  return size != 0 && !(size < limit && size > 1 / limit);
}

}  // namespace

Value Match::apply(std::span<const Value> operands) {
  if (!match_operands(0, operands)) return Value::none;
  // A conversion that the rule removes may also have changed the size, so the types must agree.
  const Value replacement = build(rule_.to);
  return b_.type_of(replacement) == type_ ? replacement : Value::none;
}

// Assigns the operands to the children of a node and matches the rest of the pattern. If that fails
// and the operation is commutative, it tries again with the operands swapped.
bool Match::match_operands(unsigned index, std::span<const Value> operands) {
  const auto& nodes = rule_.from.nodes;
  const unsigned first = index + 1;
  for (unsigned child = first; Value operand : operands) {
    at_node_[child] = operand;
    child += nodes[child].size;
  }
  const uint8_t bound_before = bound_;
  if (match_from(first)) return true;
  if (!has(nodes[index].op, commutative)) return false;
  bound_ = bound_before;
  std::swap(at_node_[first], at_node_[first + nodes[first].size]);
  return match_from(first);
}

// Matches this node and all later ones, so that a late failure can backtrack to an early choice.
bool Match::match_from(unsigned index) {
  if (index == rule_.from.root().size) {
    return rule_.guard.root().kind == Node::Kind::literal || b_[build(rule_.guard)].is_bits(1);
  }
  const Node& node = rule_.from.nodes[index];
  const Inst inst = b_[at_node_[index]];
  switch (node.kind) {
    case Node::Kind::literal: return is_literal(inst, node.value) && match_from(index + 1);
    case Node::Kind::variable: return match_variable(index, inst) && match_from(index + 1);
    default:
      if (!inst.is(node.op) || (rule_.exactness != exact && inst.exact())) return false;
      if (node.used_once && b_.expected_uses(inst) > 1) return false;
      // The operands are copied, because testing a guard emits constants, which may move the code.
      std::array<Value, 4> operands;
      std::ranges::copy(inst.operands(), operands.begin());
      return match_operands(index, std::span(operands).first(inst.operand_count()));
  }
}

bool Match::match_variable(unsigned index, Inst inst) {
  const Node& node = rule_.from.nodes[index];
  const unsigned bit = 1U << node.variable;
  if ((bound_ & bit) != 0 && variables_[node.variable] != inst) return false;
  if (node.requirements != 0 && !b_.meets(inst, node.requirements)) return false;
  if (rule_.exactness == over_reals && rule_.from.root().size > 3 && is_extreme(inst)) return false;
  bound_ |= bit;
  variables_[node.variable] = inst;
  return true;
}

Value Match::build(const Pattern& pattern) {
  Substitution substitution{variables_, type_};
  // The default float and integer types are the outermost ones in the matched expression.
  for (unsigned i = rule_.from.root().size; i-- > 0;) {
    const Type type = i == 0 ? type_ : b_.type_of(at_node_[i]);
    if (type.is_float()) substitution.floating = type;
    if (type.is_int()) substitution.integer = type;
  }
  return instantiate(b_, pattern, substitution);
}

}  // namespace genslc::passes
