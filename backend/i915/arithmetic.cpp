#include "backend/i915/arithmetic.h"

#include <bit>
#include <cmath>

namespace genslc::backend::i915 {
using hw::Opcode;

Form form_of(Opcode opcode) {
  if (opcode == Opcode::mad) return Form::multiply_add;
  if (opcode == Opcode::min || opcode == Opcode::max) return Form::extremum;
  if (opcode == Opcode::cmp) return Form::choice;
  return is_scalar(opcode) ? Form::scalar : Form::componentwise;
}

NodeId add_texture(Graph& graph, Node node) {
  node.home = graph.add_home(true);
  node.channels = 1;
  const NodeId x = graph.add(node);
  for (const uint8_t channel : {2, 4, 8})
    graph.add({.form = Form::texel,
               .operands = {Operand::of(x)},
               .home = node.home,
               .channels = channel});
  return x;
}

Operand Arithmetic::number(float value) {
  if (value < 0) return -number(-value);
  if (value == 0 || value == 1) return value == 0 ? zero : one;
  const auto [entry, is_new] = literals_.emplace(std::bit_cast<uint32_t>(value), constants_.size());
  if (is_new) constants_.push_back({.number = value});
  return {Operand::Kind::constant, entry->second};
}

Operand Arithmetic::uniform(ir::Value value, unsigned component) {
  constants_.push_back({value, component});
  return {Operand::Kind::constant, static_cast<uint32_t>(constants_.size() - 1)};
}

Operand Arithmetic::emit(const Node& node) {
  const auto [entry, is_new] = numbered_.emplace(node, graph_.nodes.size());
  if (is_new) graph_.add(node);
  return Operand::of(entry->second);
}

Operand Arithmetic::apply(Opcode opcode, Operand a, Operand b, Operand c) {
  if ((opcode == Opcode::rsq || opcode == Opcode::log) && a.is_node()) {
    const Node& source = graph_.nodes[a.index];
    if (source.opcode == code_of(Opcode::max) && source.operands[0] == -source.operands[1])
      a = source.operands[0];
  }
  return emit({form_of(opcode), code_of(opcode), {a, b, c}});
}

Operand Arithmetic::add(Operand a, Operand b) {
  if (a == zero || b == zero) return a == zero ? b : a;
  return apply(Opcode::mad, a, one, b);
}

Operand Arithmetic::multiply(Operand a, Operand b) {
  if (a == zero || b == zero) return zero;
  if (a.is(Operand::Kind::one)) return b.negated_if(a.negated);
  if (b.is(Operand::Kind::one)) return a.negated_if(b.negated);
  return apply(Opcode::mad, a, b);
}

Operand Arithmetic::saturate(Operand a) {
  Node node = move_of(a);
  node.saturate = true;
  return emit(node);
}

Operand Arithmetic::absolute(Operand a) {
  a.negated = false;
  return apply(Opcode::max, a, -a);
}

Operand Arithmetic::sign(Operand a) {
  return apply(Opcode::cmp, a, apply(Opcode::slt, zero, a), -one);
}

Operand Arithmetic::round_to_even(Operand a) {
  const Operand half = number(0.5F);
  const Operand below = apply(Opcode::flr, a);
  const Operand fraction = apply(Opcode::frc, a);
  const Operand odd_half = apply(Opcode::frc, multiply(below, half));
  const Operand from_even = apply(Opcode::slt, half, fraction);
  const Operand from_odd = apply(Opcode::sge, fraction, half);
  return add(below, apply(Opcode::cmp, -odd_half, from_even, from_odd));
}

// A Chebyshev fit in the square of the reduced angle; its error is about 1e-6.
Operand Arithmetic::cosine_about_half(Operand turns) {
  const Operand angle = add(apply(Opcode::frc, turns), number(-0.5F));
  const Operand square = multiply(angle, angle);
  Operand sum = zero;
  for (const float coefficient :
       {-21.0654294F, 58.7869408F, -85.2708436F, 64.9285878F, -19.7389782F, 0.9999992F})
    sum = multiply_add(sum, square, number(coefficient));
  return sum;
}

// Adding half a unit to the dividend keeps an exact quotient from being rounded the wrong way.
Operand Arithmetic::quotient(Operand a, Operand b, Opcode rounding) {
  const Operand half = number(0.5F);
  const Operand nudge = apply(Opcode::cmp, rounding == Opcode::trc ? a : b, half, -half);
  const Operand reciprocal = apply(Opcode::rcp, b);
  return apply(rounding, multiply(add(a, nudge), reciprocal));
}

Boolean Arithmetic::boolean_of(Operand zero_or_one) {
  return {zero_or_one, add(-zero_or_one, one), -zero_or_one};
}

Boolean Arithmetic::less(Operand a, Operand b) {
  return {apply(Opcode::slt, a, b), apply(Opcode::sge, a, b), add(a, -b)};
}

Boolean Arithmetic::equal(Operand a, Operand b) {
  const Boolean below = less(a, b);
  const Boolean above = less(b, a);
  return {multiply(below.complement, above.complement), add(below.number, above.number),
          -absolute(below.sign), false};
}

Boolean Arithmetic::both(const Boolean& a, const Boolean& b) {
  const Operand falsehood = b.is_true_when_negative ? zero : -one;
  return {multiply(a.number, b.number), apply(Opcode::max, a.complement, b.complement),
          choose(a, b.sign, falsehood), b.is_true_when_negative};
}

Operand Arithmetic::choose(const Boolean& condition, Operand if_true, Operand if_false) {
  if (condition.is_true_when_negative) std::swap(if_true, if_false);
  if (condition.sign == zero || if_true == if_false) return if_true;
  if (condition.sign == -one) return if_false;
  return apply(Opcode::cmp, condition.sign, if_true, if_false);
}

}  // namespace genslc::backend::i915
