#include "passes/algebraic/match.h"

#include <algorithm>
#include <cmath>

namespace genslc::passes {
namespace {

uint64_t literal_bits(double value, Type type) {
  if (type.is_float()) return from_double(value, type);
  return static_cast<uint64_t>(static_cast<int64_t>(value)) & type.mask();
}

bool is_literal(Inst inst, double value) {
  if (inst.is_constant()) return inst.bits() == literal_bits(value, inst.type());
  return inst.is(Op::vec) && std::ranges::all_of(inst.operands(), [&](Value scalar) {
           return is_literal(inst.code()[scalar], value);
         });
}

// Regrouping must not overflow or underflow where the original order did not.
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
  return build(rule_.to.nodes.data(), type_);
}

// Gives each child of the node its operand, and goes on; commutative operands get a second try.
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

// Matches this node and all after it, so that a late failure can revisit an early choice.
bool Match::match_from(unsigned index) {
  if (index == rule_.from.root().size) {
    return rule_.guard.root().kind == Node::Kind::literal ||
           b_[build(rule_.guard.nodes.data(), Type::boolean)].is_bits(1);
  }
  const Node& node = rule_.from.nodes[index];
  const Inst inst = b_[at_node_[index]];
  switch (node.kind) {
    case Node::Kind::literal: return is_literal(inst, node.value) && match_from(index + 1);
    case Node::Kind::variable: return match_variable(index, inst) && match_from(index + 1);
    default:
      if (!inst.is(node.op) || (rule_.exactness != exact && inst.exact())) return false;
      if (node.used_once && b_.expected_uses(inst) > 1) return false;
      // A copy, since testing a guard emits constants.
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

// Types go upwards from the variables; a literal takes that of its neighbours.
Value Match::build(const Node* node, Type type) {
  if (node->kind == Node::Kind::variable) return variables_[node->variable];
  if (node->kind == Node::Kind::literal) return b_.constant(type, literal_bits(node->value, type));

  const std::string_view signature = info(node->op).signature;
  const std::string_view letters = signature.substr(2);
  std::array<const Node*, 4> children{};
  for (unsigned i = 0; i < letters.size(); ++i)
    children[i] = i == 0 ? node + 1 : children[i - 1] + children[i - 1]->size;

  std::array<Value, 4> operands;
  for (unsigned i = 0; i < letters.size(); ++i) {
    if (children[i]->kind != Node::Kind::literal) operands[i] = build(children[i], type);
  }
  for (unsigned i = 0; i < letters.size(); ++i) {
    if (children[i]->kind != Node::Kind::literal) continue;
    Type sibling = Type::none;
    for (unsigned k = 0; k < letters.size(); ++k) {
      if (children[k]->kind != Node::Kind::literal && letters[k] == letters[i])
        sibling = b_.type_of(operands[k]);
    }
    operands[i] = build(children[i], literal_type(letters[i], sibling));
  }

  const auto given = std::span(operands).first(letters.size());
  if (!is_between(node->op, Op::f2f, Op::b2i)) return b_.alu(node->op, given);
  return b_.convert(node->op, literal_type(signature[0], Type::none), given[0]);
}

Type Match::literal_type(char letter, Type sibling) const {
  if (!sibling.is_none()) return sibling;
  if (letter == 'F' || letter == 'f') return type_.of(matched_type(Base::floating, Type::f32));
  if (letter == 'I') return type_.of(matched_type(Base::integer, Type::i32));
  return letter == 'i' ? type_.of(Type::i32) : type_;
}

// The outermost type of that kind in what was matched.
Type Match::matched_type(Base base, Type fallback) const {
  if (type_.base == base) return type_;
  for (unsigned i = 1; i < rule_.from.root().size; ++i) {
    if (const Type type = b_.type_of(at_node_[i]); type.base == base) return type;
  }
  return fallback;
}

}  // namespace genslc::passes
