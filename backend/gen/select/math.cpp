// Reciprocals, roots, powers, sines and integer division.

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

using gen::Type;
using isa::Feature;

// Without Feature::math_regions, `math` reads only whole registers and ignores modifiers.
Operand in_every_lane(Selection& s, Inst value, unsigned slot) {
  const Operand x = s.values.read_any(value);
  const Type type = hardware_type(value.type());
  if (!x.is_immediate() && !x.is_scalar()) return s.values.read(value, plain);
  if (s.emit.simd() == s.emit.width())
    return whole(s.emit.parameter(x, {0, s.emit.simd()}, slot), type);
  const Operand copy = s.emit.per_lane(type);
  s.emit.mov(copy, x);
  return copy;
}

// A uniform operand that is somewhere in a whole register needs no copy. The instruction computes
// every dword of that register, and the result is the matching one.
Emitted select_uniform_in_whole_register(Selection& s, Inst inst, Type type) {
  std::array<Operand, 2> sources;
  unsigned dword = 0;
  for (unsigned i = 0; i < inst.operand_count(); ++i) {
    const Operand x = s.values.read_any(inst.operand(i));
    if (inst.operand_count() == 1 && x.reg != Reg::none && !x.hw.has_modifier() &&
        s.program.regs[x.reg].bytes == s.emit.register_bytes()) {
      sources[i] = whole(x.reg, type);
      dword = x.hw.byte_offset() / 4;
    } else {
      const Operand copy = s.emit.block(1, hardware_type(inst.type()));
      s.emit.fill(Opcode::mov, copy, x);
      sources[i] = copy.as(type);
    }
  }
  const Operand result = s.emit.block(1, hardware_type(inst.type()));
  s.values.set(inst, result.element(dword));
  return s.emit.fill(Opcode::math, result.as(type), sources[0], sources[1]);
}

}  // namespace

Emitted select_math(Selection& s, Inst inst, gen::MathFunction function, bool is_unsigned) {
  const Type type = is_unsigned ? Type::ud : hardware_type(inst.type());
  const bool is_scalar = s.form_of(inst).scalar;
  const bool is_message = !s.has(Feature::math_instruction);
  const bool is_restricted = !is_message && !s.has(Feature::math_regions);
  if (is_scalar && is_restricted)
    return select_uniform_in_whole_register(s, inst, type).function(function);

  std::array<Operand, 2> sources;
  for (unsigned i = 0; i < inst.operand_count(); ++i) {
    const bool takes_immediate = is_message ? i == (is_integer_division(function) ? 0 : 1)
                                            : i == 1 && s.has(Feature::math_immediate);
    const unsigned accepts =
        (type == Type::f ? sign_modifiers : plain) | (takes_immediate ? immediate : plain);
    sources[i] = (is_restricted ? in_every_lane(s, inst.operand(i), i)
                                : s.values.read(inst.operand(i), accepts))
                     .as(type);
  }
  // A send's response takes a whole register.
  if (is_scalar && is_message)
    s.values.set(inst, s.emit.block(1, hardware_type(inst.type())).element(0));
  else
    s.values.define(inst);
  const bool is_narrow = is_integer_division(function) || (is_message && inst.operand_count() == 2);
  return s.emit
      .alu_up_to(is_narrow ? s.emit.narrowest() : s.emit.width(), Opcode::math,
                 s.values.read(inst, plain).as(type), sources[0], sources[1])
      .function(function);
}

}  // namespace genslc::backend
