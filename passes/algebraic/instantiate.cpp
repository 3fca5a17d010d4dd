#include "passes/algebraic/instantiate.h"

namespace genslc::passes {
namespace {

Type default_type(char letter, const Substitution& s) {
  switch (letter) {
    case 'F':
    case 'f': return s.result.of(s.floating);
    case 'I': return s.result.of(s.integer);
    case 'i': return s.result.of(Type::i32);
    default: return s.result;
  }
}

// Builds the value of a pattern. Types are inferred upwards from the variables, and a literal takes
// the type of a sibling operand of the same kind.
Value build(Builder& b, const Node* node, Type literal_type, const Substitution& s) {
  if (node->kind == Node::Kind::variable) return s.variables[node->variable];
  if (node->kind == Node::Kind::literal)
    return b.constant(literal_type, literal_bits(node->value, literal_type));

  const std::string_view signature = info(node->op).signature;
  const std::string_view letters = signature.substr(2);
  std::array<const Node*, 4> children = {node + 1};
  for (size_t i = 1; i < letters.size(); ++i) children[i] = children[i - 1] + children[i - 1]->size;
  const auto is_literal = [&](size_t i) { return children[i]->kind == Node::Kind::literal; };

  std::array<Value, 4> operands;
  for (size_t i = 0; i < letters.size(); ++i) {
    if (!is_literal(i)) operands[i] = build(b, children[i], Type::none, s);
  }
  for (size_t i = 0; i < letters.size(); ++i) {
    if (!is_literal(i)) continue;
    Type type = default_type(letters[i], s);
    for (size_t k = 0; k < letters.size(); ++k) {
      if (!is_literal(k) && letters[k] == letters[i]) type = b.type_of(operands[k]);
    }
    operands[i] = build(b, children[i], type, s);
  }
  if (has(node->op, converts_number))
    return b.convert(node->op, default_type(signature[0], s), operands[0]);
  return b.alu(node->op, std::span(operands).first(letters.size()));
}

}  // namespace

uint64_t literal_bits(double value, Type type) {
  if (type.is_float()) return from_double(value, type);
  return static_cast<uint64_t>(static_cast<int64_t>(value)) & type.mask();
}

Value instantiate(Builder& b, const Pattern& pattern, const Substitution& substitution) {
  return build(b, pattern.nodes.data(), substitution.result, substitution);
}

}  // namespace genslc::passes
