// With d1 and d2 an attribute's changes along the two edges from the first vertex, Cramer's rule
// gives its changes for a pixel:
//
//   in x  (d1 * dy2 - d2 * dy1) / determinant
//   in y  (d2 * dx1 - d1 * dx2) / determinant
//
// A register holds two attributes, so they are done in pairs.

#include "backend/gen/setup/setup_kernel.h"

#include <algorithm>

#include "isa/gen/messages.h"

namespace genslc::backend {
namespace {

using namespace gen;
namespace header = triangle_header;

constexpr unsigned vertices = 3;
constexpr unsigned slot_bytes = 16;

class SetupWriter {
 public:
  SetupWriter(const isa::Target& target, const FragmentState& fragment, const LaunchState& state)
      : target_(target), fragment_(fragment), payload_(payload_layout(target, state, 8)) {}

  std::vector<Instruction> run() {
    divide_edges();
    for (unsigned v = 0; v < vertices; ++v)
      add(mov(2, slot(v, 0).plus_bytes(8).as(Type::ud),
              dword(header::depth_dword(v), Type::ud).strided(1)));
    choose_colors();
    for (unsigned v = 1; v < vertices && fragment_.flat_mask != 0; ++v) {
      add(alu(Opcode::cmp, 8, null(Type::d), dword(header::provoking_vertex_dword, Type::d),
              imm_d(static_cast<int>(v)))
              .with_condition(Condition::eq, v - 1));
    }
    for (unsigned first = 0; first < fragment_.attribute_count; first += 2) write_pair(first);
    code_.back().end_of_thread = true;
    return std::move(code_);
  }

 private:
  enum class Kind : uint8_t { perspective, linear, flat };

  void add(const Instruction& in) { code_.push_back(in.unmasked()); }

  Operand general(unsigned number) const {
    return grf_at(number * target_.registers.bytes, Type::f);
  }
  Operand message(unsigned number, Type type = Type::f) const {
    return mrf_at(number * target_.registers.bytes, type);
  }
  static Operand dword(unsigned index, Type type = Type::f) {
    return grf_at(0, type).element(index);
  }
  Operand slot(unsigned vertex, unsigned index) const {
    return grf_at(payload_.slot_byte_offset(vertex, index), Type::f);
  }
  // A register for the pair of attributes at each vertex, and a fourth for the edges divided by the
  // determinant.
  Operand value(unsigned vertex) const { return general(payload_.registers + vertex); }
  Operand scaled(unsigned edge_dword) const { return value(vertices).element(edge_dword % 8); }

  unsigned slot_of(unsigned attribute) const {
    if ((fragment_.point_coordinate_mask >> attribute & 1) != 0) return 0;
    return attribute < fragment_.sources.size() ? fragment_.sources[attribute].slot : attribute;
  }
  Kind kind_of(unsigned attribute) const {
    if ((fragment_.flat_mask >> attribute & 1) != 0) return Kind::flat;
    return (fragment_.linear_mask >> attribute & 1) != 0 ? Kind::linear : Kind::perspective;
  }

  void divide_edges() {
    const Operand reciprocal = value(0);
    add(send(8, MathMessage{MathFunction::inv}.encode(target_), reciprocal, message(0),
             dword(header::determinant_dword)));
    add(alu(Opcode::mul, 8, value(vertices), general(header::dx1_dword / 8), reciprocal));
  }

  void choose_colors() {
    if (std::ranges::none_of(fragment_.sources, &AttributeSource::back_face_reads_next)) return;
    add(alu(Opcode::and_, 8, null(), dword(header::facing_dword, Type::ud),
            imm_ud(1 << header::back_facing_bit))
            .with_condition(Condition::ne));
    for (const AttributeSource& source : fragment_.sources) {
      for (unsigned v = 0; v < vertices && source.back_face_reads_next; ++v)
        add(mov(4, slot(v, source.slot), slot(v, source.slot + 1)).predicated(0));
    }
  }

  // Loads one attribute into its half of the pair, or two of the same kind into both halves.
  void fetch(unsigned attribute, unsigned half, unsigned count) {
    for (unsigned v = 0; v < vertices; ++v) {
      const Operand to = value(v).plus_bytes(half * slot_bytes);
      const Operand from = slot(v, slot_of(attribute));
      if (kind_of(attribute) == Kind::perspective)
        add(alu(Opcode::mul, 4 * count, to, from, dword(header::inverse_w_dword(v))));
      else
        add(mov(4 * count, to.as(Type::ud), from.as(Type::ud)));
      if (kind_of(attribute) != Kind::flat || v == 0) continue;
      // Only the value at the first vertex is read of a flat attribute.
      add(mov(4 * count, value(0).plus_bytes(half * slot_bytes).as(Type::ud), from.as(Type::ud))
              .predicated(v - 1));
    }
  }

  void write_pair(unsigned first) {
    const unsigned second = std::min<unsigned>(first + 1, fragment_.attribute_count - 1);
    if (slot_of(first) % 2 == 0 && slot_of(second) == slot_of(first) + 1 &&
        kind_of(first) == kind_of(second)) {
      fetch(first, 0, 2);
    } else {
      fetch(first, 0, 1);
      fetch(second, 1, 1);
    }
    const Operand d1 = value(1), d2 = value(2);
    for (const Operand& change : {d1, d2}) add(alu(Opcode::add, 8, change, change, -value(0)));
    add(alu(Opcode::mul, 8, accumulator(Type::f), d1, scaled(header::dy2_dword)));
    add(alu(Opcode::mac, 8, message(1), -d2, scaled(header::dy1_dword)));
    add(alu(Opcode::mul, 8, accumulator(Type::f), d2, scaled(header::dx1_dword)));
    add(alu(Opcode::mac, 8, message(2), -d1, scaled(header::dx2_dword)));
    add(mov(8, message(3, Type::ud), value(0).as(Type::ud)));
    const BlockUrbMessage planes{.arrangement = BlockUrbMessage::Arrangement::transposed,
                                 .offset = uint16_t(2 * first),
                                 .registers = 3,
                                 .complete = second + 1 == fragment_.attribute_count};
    add(send(8, planes.encode(target_), null(), message(0, Type::ud), grf_at(0, Type::ud)));
  }

  const isa::Target& target_;
  const FragmentState& fragment_;
  const Payload payload_;
  std::vector<Instruction> code_;
};

}  // namespace

LaunchState setup_state(const isa::Target& target, const FragmentState& fragment) {
  LaunchState state{.stage = Stage::setup,
                    .setup = {fragment.read_offset, fragment.read_length,
                              uint8_t((fragment.attribute_count + 1) & ~1)}};
  state.enable_width(target, 8);
  return state;
}

std::vector<Instruction> setup_code(const isa::Target& target, const FragmentState& fragment,
                                    const LaunchState& state) {
  return SetupWriter(target, fragment, state).run();
}

}  // namespace genslc::backend
