// The language that rules are written in. A pattern is an expression tree, flattened in prefix
// order.

#pragma once

#include <array>
#include <cstdint>

#include "ir/op.h"

namespace genslc::passes {

using namespace ir;

// What must be known of a value for a variable to match it. These are bits of a mask.
enum Requirement : uint16_t {
  is_constant = 1 << 0,
  not_constant = 1 << 1,
  not_negative = 1 << 2,   // A float that meets this may still be a NaN.
  not_above_one = 1 << 3,  // For floats only. It may still be a NaN.
  not_nan = 1 << 4,
  is_integral = 1 << 5,  // Floats only.
  is_32_bit = 1 << 6,
  is_boolean = 1 << 7,
  is_vector = 1 << 8,
  is_matrix = 1 << 9,
  is_word = 1 << 10,  // An integer from 0 to 65535.
};

struct Node {
  enum class Kind : uint8_t { operation, variable, literal };

  Kind kind = Kind::literal;
  Op op = Op::constant;
  uint8_t size = 1;  // The number of nodes in the subtree.
  uint8_t variable = 0;
  uint16_t requirements = 0;
  bool used_once = false;
  double value = 0;  // A literal's value, converted to whatever type it gets. True is -1.
};

struct Pattern {
  static constexpr unsigned max_nodes = 12;
  static constexpr unsigned max_variables = 8;

  std::array<Node, max_nodes> nodes{};

  constexpr Pattern(double value) { nodes[0].value = value; }
  constexpr Pattern(int value) : Pattern(static_cast<double>(value)) {}
  constexpr Pattern(bool value) : Pattern(value ? -1 : 0) {}
  constexpr Pattern(Node root) { nodes[0] = root; }

  constexpr const Node& root() const { return nodes[0]; }
};

namespace pattern {

constexpr Pattern variable(uint8_t number, uint16_t requirements = 0) {
  return Node{.kind = Node::Kind::variable, .variable = number, .requirements = requirements};
}

// Adds requirements to a variable.
struct Where {
  uint16_t requirements;

  constexpr Pattern operator()(Pattern variable) const {
    variable.nodes[0].requirements |= requirements;
    return variable;
  }
};

// Builds the pattern of one operation.
struct Operation {
  Op op;

  template <class... Operands>
  constexpr Pattern operator()(const Operands&... operands) const {
    Pattern result(Node{.kind = Node::Kind::operation, .op = op});
    for (const Pattern& operand : {Pattern(operands)...}) {
      for (unsigned i = 0; i < operand.root().size; ++i)
        result.nodes[result.nodes[0].size++] = operand.nodes[i];
    }
    return result;
  }
};

// Matches an operation only if nothing else uses its value, so that the rewrite removes it.
constexpr Pattern once(Pattern operation) {
  operation.nodes[0].used_once = true;
  return operation;
}

inline constexpr Pattern a = variable(0), b = variable(1), c = variable(2), d = variable(3),
                         t = variable(4), K = variable(5, is_constant),
                         L = variable(6, is_constant), M = variable(7, is_constant);

inline constexpr Where variable_only{not_constant}, non_negative{not_negative},
    at_most_one{not_above_one}, number{not_nan}, integral{is_integral}, bits32{is_32_bit},
    boolean{is_boolean}, vector{is_vector}, matrix{is_matrix}, word{is_word | is_32_bit};

// clang-format off
inline constexpr Operation
    fdot{Op::fdot}, flength{Op::flength}, fnormalize{Op::fnormalize}, fcross{Op::fcross},
    matmul{Op::matmul}, transpose{Op::transpose},
    fadd{Op::fadd}, fmul{Op::fmul}, fdiv{Op::fdiv}, ffma{Op::ffma}, flrp{Op::flrp}, fneg{Op::fneg},
    fabs{Op::fabs}, fsat{Op::fsat}, fsign{Op::fsign}, fmin{Op::fmin}, fmax{Op::fmax},
    ffloor{Op::ffloor}, fceil{Op::fceil}, ftrunc{Op::ftrunc}, fround_even{Op::fround_even},
    ffract{Op::ffract}, fmod{Op::fmod}, frem{Op::frem}, frcp{Op::frcp}, frsq{Op::frsq},
    fsqrt{Op::fsqrt}, fexp2{Op::fexp2}, flog2{Op::flog2}, fexp{Op::fexp}, flog{Op::flog},
    fpow{Op::fpow}, fsin{Op::fsin}, fcos{Op::fcos}, ftan{Op::ftan},
    flt{Op::flt}, fge{Op::fge}, feq{Op::feq}, fne{Op::fne}, ilt{Op::ilt}, ige{Op::ige},
    ult{Op::ult}, uge{Op::uge}, ieq{Op::ieq}, ine{Op::ine},
    iadd{Op::iadd}, imul{Op::imul}, ineg{Op::ineg}, iabs{Op::iabs}, isign{Op::isign},
    imin{Op::imin}, imax{Op::imax}, umin{Op::umin}, umax{Op::umax}, idiv{Op::idiv}, udiv{Op::udiv},
    umod{Op::umod}, imod{Op::imod}, irem{Op::irem}, iand{Op::iand}, ior{Op::ior}, ixor{Op::ixor},
    inot{Op::inot}, ishl{Op::ishl}, ishr{Op::ishr}, ushr{Op::ushr},
    ibitfield_extract{Op::ibitfield_extract}, ubitfield_extract{Op::ubitfield_extract},
    bit_count{Op::bit_count}, find_lsb{Op::find_lsb}, ifind_msb{Op::ifind_msb}, ufind_msb{Op::ufind_msb},
    extract_i8{Op::extract_i8}, extract_u8{Op::extract_u8}, extract_i16{Op::extract_i16},
    extract_u16{Op::extract_u16}, select{Op::select},
    f2i{Op::f2i}, f2u{Op::f2u}, i2f{Op::i2f}, u2f{Op::u2f}, b2f{Op::b2f}, b2i{Op::b2i};
// clang-format on

constexpr Pattern fsub(const Pattern& x, const Pattern& y) { return fadd(x, fneg(y)); }
constexpr Pattern isub(const Pattern& x, const Pattern& y) { return iadd(x, ineg(y)); }
constexpr Pattern is_power_of_two(const Pattern& x) { return ieq(bit_count(x), 1); }

}  // namespace pattern
}  // namespace genslc::passes
