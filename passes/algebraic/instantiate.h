#pragma once

#include "ir/builder.h"
#include "passes/algebraic/pattern.h"

namespace genslc::passes {

// The values of a pattern's variables, and the default types of its literals and conversions. A
// default applies where no sibling operand decides the type.
struct Substitution {
  std::array<Value, Pattern::max_variables> variables;
  Type result;
  Type floating = Type::f32;
  Type integer = Type::i32;
};

Value instantiate(Builder& b, const Pattern& pattern, const Substitution& substitution);

uint64_t literal_bits(double value, Type type);

}  // namespace genslc::passes
