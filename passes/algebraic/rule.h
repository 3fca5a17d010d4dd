#pragma once

#include <span>
#include <string>
#include <string_view>

#include "passes/algebraic/pattern.h"

namespace genslc::passes {

// How true a rule is. Only an exact rule may touch an exact instruction.
enum Exactness : uint8_t {
  exact,
  if_finite,   // The same bits, with NaN, infinity and the sign of zero set aside.
  over_reals,  // The same real number, where both sides have one; the rounding may differ.
};

// Commutative operands match in either order. A rule applies only if the target has every
// operation on its right-hand side, and only if its guard, an expression of constants, is true.
struct Rule {
  Pattern from;
  Pattern to;
  Exactness exactness = exact;
  Pattern guard = true;
};

// When rules run, as bits.
enum Tier : uint8_t {
  no_rules = 0,
  whole = 1 << 0,  // The GLSL level, on vectors and matrices.
  early = 1 << 1,  // On scalars, towards canonical forms.
  late = 1 << 2,   // On lowered scalars, towards the cheapest instructions.
  // Spells out operations that the target lacks. These rules are their definitions, so they apply
  // to exact instructions too.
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
