// A data-flow graph of scalar machine operations without control flow, for hardware whose registers
// hold four floats.

#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace genslc::backend::channels {

using NodeId = uint32_t;

// A swizzle can select zero and one, so these go with any source register.
struct Operand {
  enum class Kind : uint8_t { zero, one, node, input, constant };

  Kind kind = Kind::zero;
  uint32_t index = 0;
  bool negated = false;

  static Operand of(NodeId node) { return {Kind::node, node}; }
  bool is(Kind wanted) const { return kind == wanted; }
  bool is_node() const { return is(Kind::node); }
  Operand operator-() const { return {kind, index, !negated && !is(Kind::zero)}; }
  Operand negated_if(bool condition) const { return condition ? -*this : *this; }
  auto operator<=>(const Operand&) const = default;
};

inline constexpr Operand zero{Operand::Kind::zero}, one{Operand::Kind::one};

// The classes of operation that the packer tells apart.
enum class Form : uint8_t {
  multiply_add,  // a * b + c. A move is (a, 1, 0), a sum (a, 1, c) and a product (a, b, 0).
  extremum,      // Commutative, and (a, a) gives a.
  choice,        // a >= 0 ? b : c
  componentwise,
  scalar,  // It needs an instruction of its own.
  dot,     // Only the packer makes these.
  // Its operands are the coordinate. It is the texel's x, and the next three nodes are y, z and w.
  texture,
  texel,  // Its operand is the texture node.
};

inline constexpr uint32_t no_home = ~0U;

struct Node {
  Form form = Form::multiply_add;
  uint8_t opcode = 0;  // The target's opcode.
  std::array<Operand, 4> operands;
  bool saturate = false;
  uint8_t coordinate_channels = 0;  // For a texture node, a bit for each operand that it has.
  uint32_t sampler = 0;
  // A home is a register that a node is required to be in, such as an output or a texture
  // coordinate. Nodes with the same home share that register, and each is written to all of its
  // `channels`.
  uint32_t home = no_home;
  uint8_t channels = 0;

  bool is_alu() const { return form < Form::texture; }
  bool is_product() const { return form == Form::multiply_add && operands[2] == zero; }
  bool is_sum() const { return form == Form::multiply_add && operands[1] == one; }
  bool is_move() const { return is_product() && is_sum(); }
  auto operator<=>(const Node&) const = default;
};

struct Input {
  uint32_t vector = 0;     // Equal for the components of one varying.
  uint32_t registers = 0;  // A bit for each input register that holds a copy.
};

struct Graph {
  std::vector<Node> nodes;  // Operands come before their users.
  std::vector<Input> inputs;
  // For each home, whether its register is closed to other values.
  std::vector<bool> is_closed;

  uint32_t add_home(bool closed) {
    is_closed.push_back(closed);
    return is_closed.size() - 1;
  }
  NodeId add(const Node& node) {
    nodes.push_back(node);
    return nodes.size() - 1;
  }
  std::vector<unsigned> use_counts() const {
    std::vector<unsigned> counts(nodes.size());
    for (const Node& node : nodes) {
      for (const Operand operand : node.operands) {
        if (operand.is_node()) ++counts[operand.index];
      }
    }
    return counts;
  }
};

}  // namespace genslc::backend::channels
