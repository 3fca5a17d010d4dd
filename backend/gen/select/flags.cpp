#include <algorithm>

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

using gen::Condition;

Condition opposite(Condition condition) {
  switch (condition) {
    case Condition::lt: return Condition::ge;
    case Condition::ge: return Condition::lt;
    case Condition::eq: return Condition::ne;
    default: return Condition::eq;
  }
}

// A NaN is neither less nor greater or equal.
bool has_opposite(Inst comparison) { return !comparison.is(Op::flt) && !comparison.is(Op::fge); }
bool is_zero(Inst value) {
  return value.is_constant() &&
         (value.type().is_float() ? value.as_double() == 0 : value.bits() == 0);
}
bool is_junction(Inst condition) { return condition.is(Op::iand) || condition.is(Op::ior); }

// Whether the instruction's condition would describe exactly the value that it stores.
bool can_take_condition(const gen::Instruction& in, Condition condition) {
  if (in.saturate || in.condition != Condition::none || in.predicate != gen::Predicate::none)
    return false;
  if (is_logic(in.opcode)) return condition == Condition::eq || condition == Condition::ne;
  if (in.dst.type != gen::Type::f || (is_three_source(in.opcode) && in.exec_size == 1))
    return false;
  return in.opcode == Opcode::add || in.opcode == Opcode::mul || in.opcode == Opcode::mad ||
         in.opcode == Opcode::pln;
}

}  // namespace

Condition condition_of(Op comparison) {
  switch (comparison) {
    case Op::flt:
    case Op::ilt:
    case Op::ult: return Condition::lt;
    case Op::fge:
    case Op::ige:
    case Op::uge: return Condition::ge;
    case Op::feq:
    case Op::ieq: return Condition::eq;
    default: return Condition::ne;
  }
}

Condition mirrored(Condition condition) {
  if (condition == Condition::lt) return Condition::gt;
  return condition == Condition::ge ? Condition::le : condition;
}

// Alternating between f0 and f1 lets neighbouring comparisons overlap.
Flags::Flags(Selection& selection)
    : dead_pixels{uint8_t(selection.target().registers.flag_words / 2)},
      s_(selection),
      definitions_(selection.plan.shader.code.size()) {
  for (uint8_t word : {0, 2, 1, 3}) {
    const bool exists = word < s_.target().registers.flag_words;
    const bool is_reserved = word == dead_pixels.word && s_.plan.tracks_live_pixels;
    if (exists && !is_reserved && (word % 2 == 0 || s_.emit.simd() <= 16)) usable_.push_back(word);
  }
}

Flag Flags::take() {
  const uint8_t word =
      *std::ranges::min_element(usable_, {}, [&](uint8_t w) { return words_[w].last_use; });
  words_[word] = {.last_use = s_.emit.position() + 1};
  return {word};
}

void Flags::forget() {
  words_ = {};
  block_start_ = s_.emit.position();
}

Flag Flags::remember(Flag flag, Value condition, bool scalar) {
  // The caller's instruction comes next, and may be split down to the narrowest width.
  words_[flag.word] = {condition, scalar, flag.inverted,
                       s_.emit.position() + s_.emit.simd() / s_.emit.narrowest()};
  return flag;
}

Flag Flags::test(Inst condition, bool scalar) {
  if (condition.is(Op::inot)) return !test(condition.operand(0), scalar);
  for (uint8_t word : usable_) {
    if (words_[word].holds == condition && words_[word].scalar == scalar) {
      return remember({word, words_[word].inverted}, condition, scalar);
    }
  }
  return remember(compute(condition, scalar), condition, scalar);
}

// Disabled lanes keep their old bits, so the flag is cleared first.
Flag Flags::enabled_lanes() {
  const Value key = s_.plan.shader.code.end_value();
  for (uint8_t word : usable_) {
    if (words_[word].holds == key) return remember({word}, key, false);
  }
  const Flag flag = take();
  const gen::Operand bits =
      gen::flag(flag.word, s_.emit.simd() == 32 ? gen::Type::ud : gen::Type::uw);
  s_.emit.unmasked(1, Opcode::mov, bits, gen::immediate(bits.type, 0));
  s_.emit.mov(Emitter::discard(gen::Type::d, false), gen::imm_d(1))
      .condition(Condition::ne, flag.word);
  return remember(flag, key, false);
}

Flag Flags::compute(Inst condition, bool scalar) {
  if (const std::optional<Flag> flag = test_junction(condition, scalar)) return *flag;
  if (!is_comparison(condition.op())) {
    if (const std::optional<Flag> flag = test_in_definition(condition, Condition::ne, scalar))
      return *flag;
  } else if (const auto [a, b] = condition.operands<2>(); is_zero(a) || is_zero(b)) {
    const Condition wanted = condition_of(condition.op());
    const auto flag = is_zero(b) ? test_in_definition(a, wanted, scalar)
                                 : test_in_definition(b, mirrored(wanted), scalar);
    if (flag) return *flag;
  }
  const Comparison comparison = comparison_of(condition, false);
  const Flag flag = take();
  emit(comparison, Emitter::discard(comparison.a.hw.type, scalar), flag.word);
  return flag;
}

// `a && b` tests b only where a is true, and `a || b` where it is false, into the same flag.
std::optional<Flag> Flags::test_junction(Inst junction, bool scalar) {
  if (!is_junction(junction) || !s_.form_of(junction).on_demand ||
      s_.values.is_in_register(junction))
    return std::nullopt;
  auto [first, second] = junction.operands<2>();
  if (is_junction(second.is(Op::inot) ? second.operand(0) : second)) std::swap(first, second);

  // The second test's sources are read first, because that may take a flag. So its polarity is
  // chosen before the first test is emitted, and that test's flag is flipped if the guess was
  // wrong.
  const bool expects_inverted = first.is(Op::inot);
  const Comparison comparison = comparison_of(second, expects_inverted);
  Flag flag = test(first, scalar);
  if (flag.inverted != expects_inverted) flag = flipped(flag);
  emit(comparison, Emitter::discard(comparison.a.hw.type, scalar), flag.word)
      .predicate(junction.is(Op::iand) ? flag : !flag);
  return flag;
}

// The same condition with the other polarity.
Flag Flags::flipped(Flag flag) {
  const gen::Operand bits =
      gen::flag(flag.word, s_.emit.simd() == 32 ? gen::Type::ud : gen::Type::uw);
  s_.emit.unmasked(1, Opcode::not_, bits, bits);
  return !flag;
}

void Flags::kill_where(Inst condition) {
  if (condition.is(Op::ior) && !s_.values.is_in_register(condition)) {
    kill_where(condition.operand(0));
    return kill_where(condition.operand(1));
  }
  const Comparison comparison = comparison_of(condition, false);
  emit(comparison, Emitter::discard(comparison.a.hw.type, false), dead_pixels.word)
      .predicate(!dead_pixels);
}

std::optional<Flag> Flags::test_in_definition(Inst value, Condition condition, bool scalar) {
  const Emitted definition = definitions_[value];
  if (definition.instrs().empty() || definition.first() < block_start_) return std::nullopt;
  const gen::Instruction& in = definition.instrs()[0].hw;
  if (!can_take_condition(in, condition) || (in.exec_size == 1) != scalar) return std::nullopt;
  const auto is_idle = [&](uint8_t word) { return words_[word].last_use <= definition.first(); };
  if (std::ranges::none_of(usable_, is_idle)) return std::nullopt;
  const Flag flag = take();
  definition.condition(condition, flag.word);
  return flag;
}

void Flags::choose_into(Inst result, Inst condition, uint32_t bits) {
  const Operand if_true = s_.values.literal(bits);
  const Flag flag = test(condition, s_.form_of(result).scalar);
  s_.emit.alu(Opcode::sel, s_.values.define(result).as(gen::Type::ud), if_true, gen::imm_ud(0))
      .predicate(flag);
}

void Flags::compare_into(Inst condition) {
  if (!s_.has(isa::Feature::whole_compare_result)) return choose_into(condition, condition, ~0U);
  // A comparison's result is as wide as its sources, and a boolean is a dword.
  if (condition.operand(0).type().bits != 32) {
    const Flag flag = test(condition, s_.form_of(condition).scalar);
    const Operand truth = s_.values.define(condition);
    s_.emit.mov(truth, gen::imm_d(0));
    s_.emit.mov(truth, gen::imm_d(-1)).predicate(flag).partial();
    remember(flag, condition, truth.is_scalar());
    return;
  }
  const Comparison comparison = comparison_of(condition, false);
  const Operand result = s_.values.define(condition);
  const Flag flag = take();
  emit(comparison, result.as(comparison.a.hw.type == gen::Type::f ? gen::Type::f : gen::Type::d),
       flag.word);
  remember(flag, condition, result.is_scalar());
}

// The `cmp` for a condition or its opposite. If there is none, this compares the boolean with zero.
Flags::Comparison Flags::comparison_of(Inst condition, bool negated) {
  if (condition.is(Op::inot)) return comparison_of(condition.operand(0), !negated);
  if (!is_comparison(condition.op()) || (negated && !has_opposite(condition))) {
    return {s_.values.read(condition, plain), gen::imm_d(0),
            negated ? Condition::eq : Condition::ne};
  }
  auto [a, b] = condition.operands<2>();
  Condition wanted =
      negated ? opposite(condition_of(condition.op())) : condition_of(condition.op());
  if (a.is_literal()) {
    std::swap(a, b);
    wanted = mirrored(wanted);
  }
  const bool is_unsigned = condition.is(Op::ult) || condition.is(Op::uge);
  const unsigned accepts = a.type().is_float() ? sign_modifiers : plain;
  const Operand left = s_.values.read(a, accepts | (is_unsigned ? zero_extended : narrow));
  const Operand right = s_.values.read(b, accepts | immediate);
  return is_unsigned ? Comparison{as_unsigned(left), as_unsigned(right), wanted}
                     : Comparison{left, right, wanted};
}

Emitted Flags::emit(const Comparison& comparison, Operand result, unsigned word) {
  if (size_of(result.hw.type) != 4 && !is_float(result.hw.type))
    result = Emitter::discard(gen::Type::d, result.is_scalar());
  return s_.emit.alu(Opcode::cmp, result, comparison.a, comparison.b)
      .condition(comparison.condition, word);
}

}  // namespace genslc::backend
