// The rule tables, each defined in the file of its topic.

#pragma once

#include "passes/algebraic/rule.h"

namespace genslc::passes {

extern const RuleGroup negate_chain_rules, vector_rules, matrix_chain_rules;    // glsl/
extern const RuleGroup float_rules, function_rules, clamp_rules;                // float_rules.cpp
extern const RuleGroup minmax_compare_rules, set_compare_rules, compare_rules;  // compare_rules.cpp
extern const RuleGroup select_rules, logic_rules;                               // logic_rules.cpp
extern const RuleGroup integer_rules, bit_rules, extract_rules;                 // integer_rules.cpp
extern const RuleGroup late_rules, lowering_rules;                              // late_rules.cpp

}  // namespace genslc::passes
