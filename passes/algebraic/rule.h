#pragma once

#include <span>
#include <string>
#include <string_view>

#include "passes/algebraic/pattern.h"

namespace genslc::passes {

// How closely a rule preserves the result. Only an exact rule may rewrite an exact instruction.
enum Exactness : uint8_t {
  exact,
  if_finite,   // It gives the same bits, except for NaN, infinity and the sign of zero.
  over_reals,  // It gives the same real number where both sides have one. Rounding may differ.
};

// Commutative operands match in either order. A rule applies only if the target has every
// operation on its right-hand side, and only if its guard, an expression of constants, is true.
struct Rule {
  Pattern from;
  Pattern to;
  Exactness exactness = exact;
  Pattern guard = true;
};

// The phases of compilation in which rules run. These are bits of a mask.
enum Tier : uint8_t {
  no_rules = 0,
  whole = 1 << 0,  // Before scalarisation, on whole vectors and matrices.
  early = 1 << 1,  // On scalars. These rules produce canonical forms.
  late = 1 << 2,   // On lowered scalars. These rules produce the cheapest instructions.
  // Expands operations that the target lacks. These rules are the definitions of those operations,
  // so they apply to exact instructions too.
  lowering = 1 << 3,
};

struct RuleGroup {
  std::string_view name;  // For -fno-NAME. Several groups may share one.
  uint8_t tiers;
  std::span<const Rule> rules;
};

// Where rules overlap, the one in the earlier group wins.
std::span<const RuleGroup* const> rule_groups();

std::string to_string(const Rule& rule);

}  // namespace genslc::passes
