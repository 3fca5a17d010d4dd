// Builds arithmetic and logic from the operations that i915 has. Integers and booleans are
// represented as floats.

#pragma once

#include <map>

#include "backend/channels/graph.h"
#include "backend/i915/program.h"

namespace genslc::backend::i915 {

using channels::Form;
using channels::Graph;
using channels::Node;
using channels::NodeId;
using channels::one;
using channels::Operand;
using channels::zero;

constexpr uint8_t code_of(hw::Opcode opcode) { return static_cast<uint8_t>(opcode); }

Form form_of(hw::Opcode opcode);
// Adds a texture node and the three texel nodes after it, with a register of their own.
NodeId add_texture(Graph& graph, Node node);
inline Node move_of(Operand value) {
  return {Form::multiply_add, code_of(hw::Opcode::mad), {value, one, zero}};
}

// What a channel of a constant register holds: a uniform value of the shader, or else `number`.
struct Constant {
  ir::Value value = ir::Value::none;
  unsigned component = 0;
  float number = 0;
};

// A boolean in each of the forms that a user may need. The forms that stay unused are dead code.
struct Boolean {
  Operand number;      // 1 if true, and 0 if false.
  Operand complement;  // 0 if true, and 1 if false.
  Operand sign;        // A number whose sign gives the truth value, as CMP and TEXKILL need.
  bool is_true_when_negative = true;

  Boolean operator!() const { return {complement, number, sign, !is_true_when_negative}; }
};

class Arithmetic {
 public:
  Arithmetic(Graph& graph, std::vector<Constant>& constants)
      : graph_(graph), constants_(constants) {}

  Operand number(float value);
  Operand uniform(ir::Value value, unsigned component = 0);

  Operand apply(hw::Opcode opcode, Operand a, Operand b = zero, Operand c = zero);
  Operand add(Operand a, Operand b);
  Operand multiply(Operand a, Operand b);
  Operand multiply_add(Operand a, Operand b, Operand c) { return add(multiply(a, b), c); }
  Operand saturate(Operand a);
  Operand absolute(Operand a);
  Operand sign(Operand a);
  Operand round_to_even(Operand a);
  // The cosine of `turns` - 0.5, where the angle is measured in full turns.
  Operand cosine_about_half(Operand turns);
  // Divides two integers. `rounding` is TRC or FLR.
  Operand quotient(Operand a, Operand b, hw::Opcode rounding);

  Boolean boolean_of(Operand zero_or_one);
  Boolean less(Operand a, Operand b);
  Boolean equal(Operand a, Operand b);
  Boolean both(const Boolean& a, const Boolean& b);
  Operand choose(const Boolean& condition, Operand if_true, Operand if_false);

 private:
  Operand emit(const Node& node);

  Graph& graph_;
  std::vector<Constant>& constants_;
  std::map<Node, NodeId> numbered_;
  std::map<uint32_t, uint32_t> literals_;  // By their bits.
};

}  // namespace genslc::backend::i915
