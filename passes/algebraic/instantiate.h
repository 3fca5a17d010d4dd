#pragma once

#include "ir/builder.h"
#include "passes/algebraic/pattern.h"

namespace genslc::passes {

// What a pattern's variables stand for, and the types that its literals and conversions take where
// no neighbouring operand decides.
struct Substitution {
  std::array<Value, Pattern::max_variables> variables;
  Type result;
  Type floating = Type::f32;
  Type integer = Type::i32;
};

Value instantiate(Builder& b, const Pattern& pattern, const Substitution& substitution);

uint64_t literal_bits(double value, Type type);

}  // namespace genslc::passes
