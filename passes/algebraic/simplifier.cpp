#include "passes/algebraic/simplifier.h"

#include <algorithm>

#include "passes/algebraic/groups.h"
#include "passes/algebraic/match.h"
#include "passes/algebraic/rule_index.h"
#include "passes/glsl/matrix_signs.h"

namespace genslc::passes {
namespace {

// Replacements nest as deep as the chain of operations that they rearrange. Beyond this depth, a
// replacement is left for a later pass.
constexpr unsigned max_depth = 16;

bool has_all_operations(const Features& features, const Pattern& pattern, Type type) {
  return std::all_of(pattern.nodes.begin(), pattern.nodes.begin() + pattern.root().size,
                     [&](const Node& node) { return features.has(node.op, type); });
}

bool is_all_constant(Inst inst) {
  return inst.is_constant() ||
         (inst.is(Op::vec) && std::ranges::all_of(inst.operands(), [&](Value v) {
            return inst.code()[v].is_constant();
          }));
}

}  // namespace

Simplifier::Simplifier(const Context& context, const Interface& interface, uint8_t tiers,
                       uint32_t expected_size)
    : Builder(expected_size),
      context_(context),
      interface_(interface),
      tiers_(context.optimise ? tiers : tiers & lowering),
      uses_ranges_((tiers_ & early) != 0),
      integer_ranges_(code(), interface.modes),
      float_ranges_(code()) {
  expected_uses_.resize(expected_size);
  set_float_controls(interface.modes.floats);
}

void Simplifier::expect_uses(Value value, int count) {
  if (to_index(value) >= expected_uses_.size()) expected_uses_.resize(size_t{2} * code().size());
  expected_uses_[value] += count;
}

Value Simplifier::simplify(Op op, Type type, std::span<const Value> operands,
                           Immediates immediates) {
  if (op == Op::extract && (tiers_ & early) != 0)
    return load_component(code()[operands[0]], immediates.index);
  if (op == Op::load_constant && type.is_scalar())
    return read_table(type, immediates.index, code()[operands[1]]);
  if (!has(op, computes) || has(op, moves_components) || tiers_ == no_rules) return Value::none;
  if (op == Op::bitcast && code()[operands[0]].is(Op::bitcast)) {
    return emit(op, type, {code()[operands[0]].operand(0)});
  }
  if (op == Op::matmul && !keeps_specials(type) && is_enabled(negate_chain_rules)) {
    const Value product = move_sign_out_of_product(*this, operands[0], operands[1]);
    if (product != Value::none) return product;
  }
  ++depth_;
  Value simpler = apply_rules(op, type, operands);
  --depth_;
  if (simpler == Value::none && uses_ranges_) simpler = fold_by_range(op, type, operands);
  return simpler;
}

bool Simplifier::is_enabled(const RuleGroup& group) const {
  const auto number = std::ranges::find(rule_groups(), &group) - rule_groups().begin();
  return (group.tiers & tiers_) != 0 && (context_.disabled_groups >> number & 1) == 0;
}

// Folds a load from a table that the compiler made, whose contents are known.
Value Simplifier::read_table(Type type, uint32_t resource, Inst offset) {
  const Resource& table = interface_.resources[resource];
  if (table.kind != ResourceKind::constant_data || !offset.is_constant() || type.bits != 32)
    return Value::none;
  return constant(type, offset.bits() / 4 < table.initial_data.size()
                            ? table.initial_data[offset.bits() / 4]
                            : 0);
}

// Splits a vector load from a constant address into scalar loads, so that value numbering can find
// equal components.
Value Simplifier::load_component(Inst vector, unsigned component) {
  if (!vector.is(Op::load_constant) || !vector.operand(1).is_constant() ||
      !vector.operand(0).is_constant() ||
      interface_.resources[vector.index()].kind == ResourceKind::storage_buffer) {
    return Value::none;
  }
  const Type type = vector.type().scalar();
  const Value offset =
      constant(Type::i32, vector.operand(1).bits() + uint64_t{component} * type.element_bytes());
  return emit(Op::load_constant, type, {vector.operand(0), offset}, vector.immediates());
}

Value Simplifier::apply_rules(Op op, Type type, std::span<const Value> operands) {
  uint8_t tiers = depth_ > max_depth ? tiers_ & lowering : tiers_;
  const Type worked_on = type.is_float() ? type : type_of(operands[0]);
  if (context_.features.has(op, worked_on)) tiers &= ~lowering;
  if (tiers == no_rules) return Value::none;

  const OperandFacts summary = OperandFacts::of(code(), operands);
  const bool may_swap = has(op, commutative);
  for (const IndexedRule& entry : rules_for(op)) {
    if ((entry.tiers & tiers) == 0 || !entry.needs.is_met_by(summary, may_swap)) continue;
    const Rule& rule = *entry.rule;
    if (entry.tiers != lowering) {
      if ((context_.disabled_groups >> entry.group & 1) != 0) continue;
      if (rule.exactness != passes::exact && keeps_specials(worked_on)) continue;
      // Even an operation that changes no number flushes a denormal.
      if (includes(float_controls().flushes_denormals, type) &&
          rule.to.root().kind == Node::Kind::variable)
        continue;
      if (!has_all_operations(context_.features, rule.to, worked_on)) continue;
    }
    const Value replacement = Match(*this, rule, type).apply(operands);
    if (replacement == Value::none) continue;
    if (context_.observer != nullptr) context_.observer->fired(rule);
    return replacement;
  }
  return Value::none;
}

bool Simplifier::meets(Inst inst, uint16_t requirements) {
  const Type type = inst.type();
  const auto fails = [&](uint16_t requirement, bool holds) {
    return (requirements & requirement) != 0 && !holds;
  };
  const bool constant = is_all_constant(inst);
  if (fails(is_constant, constant) || fails(not_constant, !constant) ||
      fails(is_32_bit, type.bits == 32) || fails(is_boolean, type.is_bool()) ||
      fails(is_vector, !type.is_matrix()) || fails(is_matrix, type.is_matrix())) {
    return false;
  }
  if ((requirements & is_word) != 0 && !integer_ranges_[inst].is_within(0, 65535)) return false;
  if ((requirements & (not_negative | not_above_one | not_nan | is_integral)) == 0) return true;
  if (type.is_int()) return integer_ranges_[inst].is_non_negative();
  const FloatRange range = float_ranges_[inst];
  return !fails(not_negative, range.low >= 0) && !fails(not_above_one, range.high <= 1) &&
         !fails(not_nan, !range.may_be_nan) && !fails(is_integral, range.integral);
}

// Folds comparisons, clamps and masks whose outcome follows from the ranges of their operands.
Value Simplifier::fold_by_range(Op op, Type type, std::span<const Value> operands) {
  const bool may_fold =
      has(op, compares_integers) ||
      is_one_of(op, Op::imin, Op::imax, Op::umin, Op::umax, Op::udiv, Op::umod, Op::iand, Op::ushr);
  const Type operand_type = type_of(operands[0]);
  if (!may_fold || !operand_type.is_int() || !operand_type.is_scalar()) return Value::none;
  const Value x = operands[0];
  const Value y = operands[1];
  const IntegerRange a = integer_ranges_[x];
  const IntegerRange b = integer_ranges_[y];
  const auto pick = [](bool first, Value if_first, bool second, Value if_second) {
    return first ? if_first : second ? if_second : Value::none;
  };
  const auto decide = [&](bool is_true, bool is_false) {
    return is_true || is_false ? boolean(is_true) : Value::none;
  };

  const bool is_unsigned = is_one_of(op, Op::ult, Op::uge, Op::umin, Op::umax, Op::udiv, Op::umod);
  const bool below =
      is_unsigned ? a.unsigned_high(operand_type) < b.unsigned_low(operand_type) : a.high < b.low;
  const bool at_least =
      is_unsigned ? a.unsigned_low(operand_type) >= b.unsigned_high(operand_type) : a.low >= b.high;
  const bool at_most =
      is_unsigned ? a.unsigned_high(operand_type) <= b.unsigned_low(operand_type) : a.high <= b.low;
  const bool differ = below || b.high < a.low || ((a.ones & b.zeros) | (a.zeros & b.ones)) != 0;
  switch (op) {
    case Op::ilt:
    case Op::ult: return decide(below, at_least);
    case Op::ige:
    case Op::uge: return decide(at_least, below);
    case Op::ieq: return decide(false, differ);
    case Op::ine: return decide(differ, false);
    case Op::imin:
    case Op::umin: return pick(at_most, x, at_least, y);
    case Op::imax:
    case Op::umax: return pick(at_least, x, at_most, y);
    case Op::udiv: return below ? constant(type, 0) : Value::none;
    case Op::umod: return below ? x : Value::none;
    case Op::iand:
      if ((a.zeros | b.zeros) == type.mask()) return constant(type, 0);
      return pick((a.zeros | b.ones) == type.mask(), x, (b.zeros | a.ones) == type.mask(), y);
    case Op::ushr:
      return b.is_within(0, type.bits - 1) && a.unsigned_high(type) >> b.low == 0
                 ? constant(type, 0)
                 : Value::none;
    default: return Value::none;
  }
}

}  // namespace genslc::passes
