// Integer products, from a multiplier that takes a dword and a word.

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

using gen::Type;
using isa::Encoding;
using isa::Erratum;
using isa::Feature;

Operand word_of(Operand dword, unsigned index, Type type = Type::uw) {
  return dword.is_immediate() ? gen::immediate(type, dword.hw.value >> 16 * index & 0xFFFF)
                              : dword.part(type, index);
}

class MultiplySelector {
 public:
  MultiplySelector(Selection& selection, Inst inst)
      : s_(selection),
        emit_(selection.emit),
        inst_(inst),
        is_scalar_(selection.form_of(inst).scalar),
        word_comes_first_(!selection.has(Encoding::multiply_word_second)) {}

  Emitted run() {
    if (inst_.is(Op::imul_32x16) || inst_.is(Op::umul_32x16)) return by_word();
    inst_.is(Op::imul) ? in_halves() : high_half();
    return {};
  }

 private:
  Operand read(unsigned operand, unsigned accepts) {
    return s_.values.read(inst_.operand(operand), accepts);
  }

  Operand dword_factor(unsigned operand) {
    return read(operand, (s_.has(Feature::multiply_modifiers) ? sign_modifiers : plain) |
                             (word_comes_first_ ? immediate : plain));
  }

  Operand word_factor(Type type) {
    const unsigned whole = word_comes_first_ ? plain : immediate;
    Operand factor = read(1, whole | (type == Type::w ? narrow : zero_extended));
    if (size_of(factor.hw.type) == 1 && !s_.has(Feature::byte_second_source))
      factor = read(1, whole);
    if (size_of(factor.hw.type) == 2) return factor.as(type);
    return size_of(factor.hw.type) == 1 ? factor : word_of(factor, 0, type);
  }

  Emitted multiply(Operand result, Operand dword, Operand word) {
    return word_comes_first_ ? emit_.alu(Opcode::mul, result, word, dword)
                             : emit_.alu(Opcode::mul, result, dword, word);
  }

  Emitted by_word() {
    const Operand a = dword_factor(0);
    const Operand b = word_factor(inst_.is(Op::imul_32x16) ? Type::w : Type::uw);
    return multiply(s_.values.define(inst_), a, b);
  }

  // The product with the high word matters only to the high word of the result.
  void in_halves() {
    const Operand a = dword_factor(word_comes_first_ ? 1 : 0);
    const Operand b = word_comes_first_ ? read(0, plain) : read(1, immediate);
    const Operand upper = is_scalar_ ? emit_.scalar(Type::d) : emit_.per_lane(Type::d);
    multiply(upper, a, word_of(b, 1));
    const Operand result = s_.values.define(inst_);
    multiply(result, a, word_of(b, 0));
    emit_.alu(Opcode::add, word_of(result, 1), word_of(result, 1), word_of(upper, 0)).partial();
  }

  // `mul` leaves the product with the low word in the accumulator, and `mach` adds the rest. The
  // accumulator holds only one register of dwords.
  void high_half() {
    const Type type = inst_.is(Op::imul_high) ? Type::d : Type::ud;
    const Operand a = read(0, plain).as(type);
    const Operand b = read(1, immediate).as(type);
    const Operand low = s_.has(Encoding::multiply_high_by_word) ? word_of(b, 0) : b;
    const Operand result = s_.values.define(inst_).as(type);
    const unsigned count = emit_.narrowest();
    for (unsigned lane = 0; lane < (is_scalar_ ? 1 : emit_.simd()); lane += count) {
      // Where later lanes would use a second accumulator that cannot hold integers, they run with
      // NoMask in the place of the first lanes.
      const bool runs_as_first =
          lane != 0 && (word_comes_first_ || s_.has(Erratum::upper_accumulator));
      const auto step = [&](Opcode opcode, Operand dst, Operand factor) {
        if (!is_scalar_ && !runs_as_first)
          return emit_.alu_for({lane, count}, opcode, dst, a, factor);
        return emit_.unmasked(runs_as_first ? count : 1, opcode, dst, emit_.from_lane(a, lane),
                              emit_.from_lane(factor, lane));
      };
      const Operand high = runs_as_first ? emit_.block(1, type) : result;
      step(Opcode::mul, gen::accumulator(type), low);
      step(Opcode::mach, high, b).instrs()[0].hw.write_accumulator =
          s_.has(Encoding::accumulator_control);
      if (runs_as_first)
        emit_.alu_for({lane, count}, Opcode::mov, result, high.element(0)).instrs()[0].hw.src[0] =
            high.hw;
    }
  }

  Selection& s_;
  Emitter& emit_;
  Inst inst_;
  bool is_scalar_;
  bool word_comes_first_;
};

}  // namespace

Emitted select_multiply(Selection& s, Inst inst) { return MultiplySelector(s, inst).run(); }

}  // namespace genslc::backend
