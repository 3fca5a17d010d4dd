// Checks what each arithmetic opcode requires of its operands.
#include "isa/gen/checks/context.h"
#include "isa/gen/footprint.h"

namespace genslc::gen {
namespace {

bool is_dword_integer(const Operand& operand) {
  return operand.type == Type::d || operand.type == Type::ud;
}

void require_integers(CheckContext& c, const Instruction& in) {
  c.forbid(is_float(in.src[0].type) || is_float(in.dst.type), "R9",
           "a bitwise operation has a float operand");
}

void require_floats(CheckContext& c, const Instruction& in) {
  c.require(is_float(in.src[0].type), "R6", "a float operation has an integer source");
}

void check_align16_operands(CheckContext& c, const Instruction& in) {
  for (const Operand& src : in.src) {
    const bool scalar = src.region.is_scalar();
    c.forbid(scalar && size_of(src.type) == 8, "R8", "a 64-bit source is replicated");
    c.require(scalar || c.subreg(src) % 16 == 0, "R8", "an Align16 source is not 16-byte aligned");
  }
  if (c.subreg(in.dst) % 16 != 0) {
    // The encoder writes such an element through channel y, z or w of a four-lane instruction.
    c.require(
        in.exec_size == 1 && in.no_mask && in.predicate == Predicate::none && !writes_flag(in),
        "R8", "an Align16 destination is not 16-byte aligned");
  }
}

void check_integer_factors(CheckContext& c, const Operand& a, const Operand& b) {
  c.forbid(size_of(a.type) == 8 || size_of(b.type) == 8, "R12", "a factor is a 64-bit integer");
  // Before Broadwell, `mul` reads only the low word of one factor, whatever its type.
  if (!c.target.has(isa::Encoding::multiply_word_second))
    return c.forbid(is_dword_integer(a) && size_of(b.type) < 4, "R12",
                    "the word of a dword by word product is not the first factor");
  c.forbid(is_dword_integer(b) && size_of(a.type) < 4, "R12",
           "the dword of a dword by word product is not the first factor");
  c.forbid(is_dword_integer(b) && !c.target.has(isa::Feature::multiply_32x32) &&
               c.target.has(isa::Encoding::multiply_high_by_word),
           "R12", "this target cannot multiply two dwords");
  c.forbid(is_dword_integer(a) && (a.has_modifier() || b.has_modifier()) &&
               !c.target.has(isa::Feature::multiply_modifiers),
           "R12", "a factor of a dword by word product has a modifier");
}

void check_three_source(CheckContext& c, const Instruction& in) {
  const bool is_align1 = c.target.has(isa::Encoding::align1_three_source);
  if (!is_align1) check_align16_operands(c, in);
  const Operand& last = in.src[2];
  if (is_align1 && last.is_grf() && !last.region.is_scalar() && in.dst.type != Type::hf) {
    c.require(
        c.subreg(last) == c.subreg(in.dst) && last.region.element_of(1) * size_of(last.type) ==
                                                  in.dst.region.horizontal * size_of(in.dst.type),
        "R8", "src2 is neither a scalar nor lined up with the destination");
  }
  if (in.opcode == Opcode::dp4a) {
    return c.require(is_dword_integer(in.dst) && std::ranges::all_of(in.src, is_dword_integer),
                     "R8", "an operand of `dp4a` is not a dword integer");
  }
  const bool on_bits = in.opcode == Opcode::bfe || in.opcode == Opcode::bfi2;
  if (is_align1 && !on_bits && !is_float(in.dst.type)) {
    if (in.opcode == Opcode::mad) check_integer_factors(c, in.src[1], in.src[2]);
    return;
  }
  c.require(is_float(in.src[0].type) != on_bits && is_float(in.dst.type) != on_bits, "R8",
            "a three-source instruction does not have this type");
  c.forbid(in.opcode == Opcode::lrp && in.src[0].type != Type::f, "R8", "`lrp` is F only");
  if (in.opcode != Opcode::csel) return;
  c.require(c.target.has(isa::Feature::csel_instruction), "R8",
            "this target's `csel` does not work");
  c.require(in.src[0].type == Type::f && in.predicate == Predicate::none &&
                in.condition != Condition::none,
            "R8", "`csel` must be F, unpredicated, and have a condition");
}

void check_math(CheckContext& c, const Instruction& in) {
  const Operand& dst = in.dst;
  const Operand& a = in.src[0];
  const Operand& b = source_count(in) == 2 ? in.src[1] : a;
  const bool has_halves = dst.type == Type::hf || a.type == Type::hf;
  c.require(dst.is_grf() && (dst.region.horizontal == 1 || has_halves), "R11",
            "the destination of `math` is not a register of stride 1");
  c.forbid(destination_footprint(c.file, in).registers(c.file) == 2 &&
               c.file.bytes - c.subreg(dst) != in.exec_size / 2 * size_of(dst.type) &&
               dst.region.horizontal == 1,
           "R11", "the destination of `math` is split unevenly between two registers");
  c.forbid(dst.indirect || a.indirect || b.indirect || a.file == File::arf || b.file == File::arf,
           "R11", "`math` has an indirect or architecture register operand");
  for (const Operand* source : {&a, &b}) {
    c.forbid(!in.align16 && source->is_grf() && !source->region.is_scalar() &&
                 c.subreg(*source) != c.subreg(dst),
             "R11", "a source of `math` is neither a scalar nor at the destination's offset");
  }
  c.forbid(has_halves && in.exec_size > 8, "R11", "`math` on HF is wider than SIMD8");
  if (!is_integer_division(in.function)) {
    c.forbid(source_count(in.function) == 2 && !c.target.has(isa::Feature::pow_instruction), "R11",
             "this target has no `pow` or `fdiv`");
    c.require(a.type == Type::f || a.type == Type::hf, "R11", "this function needs F or HF");
    return;
  }
  c.require(in.exec_size <= 8, "R11", "integer division is wider than SIMD8");
  c.forbid(a.has_modifier() || b.has_modifier(), "R11", "integer division has a source modifier");
  c.require(is_dword_integer(a) && a.type == b.type, "R11",
            "integer division needs two D or two UD sources");
  c.forbid(in.function == MathFunction::quotient_and_remainder, "R11",
           "quotient and remainder are requested together");
}

void check_integer_multiply(CheckContext& c, const Instruction& in) {
  check_integer_factors(c, in.src[0], in.src[1]);
  c.forbid(is_dword_integer(in.src[0]) && (in.saturate || in.condition != Condition::none), "R12",
           "a dword `mul` has saturation or a condition");
}

void check_accumulator_use(CheckContext& c, const Instruction& in) {
  c.forbid(in.src[1].is(Arf::accumulator), "R13", "the accumulator is a source other than src0");
  const bool is_source = in.src[0].is(Arf::accumulator);
  if (!implies_accumulator(in) && !is_source && !in.dst.is(Arf::accumulator)) return;
  c.forbid(is_dword_integer(in.dst) && in.exec_size > 8, "R13",
           "the accumulator holds only eight integer dwords");
  c.forbid(implies_accumulator(in) && !in.dst.is_null() &&
               (c.subreg(in.dst) != 0 || (in.exec_size > 1 && in.dst.region.horizontal != 1)),
           "R13", "the destination does not line up with the implicit accumulator");
  c.forbid(is_source && in.dst.is_grf() && c.subreg(in.dst) != c.subreg(in.src[0]), "R13",
           "the destination does not line up with the accumulator source");
}

void check_multiply_high(CheckContext& c, const Instruction& in) {
  c.require(in.write_accumulator || !c.target.has(isa::Encoding::accumulator_control), "R13",
            "`mach` lacks AccWrEn");
  c.forbid(in.src[1].has_modifier(), "R13", "`mach` has a modifier on src1");
}

}  // namespace

void check_operation(CheckContext& c, const Instruction& in) {
  using enum Opcode;
  check_accumulator_use(c, in);
  const bool has_condition = in.condition != Condition::none;
  if (is_three_source(in.opcode)) return check_three_source(c, in);
  switch (in.opcode) {
    case sel:
      c.require(has_condition != (in.predicate != Predicate::none), "R10",
                "`sel` needs a predicate or a condition, and not both");
      break;
    case cmp:
    case cmpn: c.require(has_condition, "R10", "a comparison has no condition"); break;
    case not_:
    case and_:
    case or_:
    case xor_:
      c.forbid(
          (in.src[0].absolute || in.src[1].absolute) && c.target.has(isa::Feature::logic_negate),
          "R9", "a logic instruction has (abs)");
      [[fallthrough]];
    case shl:
    case shr:
    case asr:
    case ror:
    case rol:
    case bfrev:
    case bfi1:
    case lzd:
    case fbh:
    case fbl:
    case cbit: require_integers(c, in); break;
    case dp4:
    case dph:
    case dp3:
    case dp2:
    case f32to16:
    case frc:
    case rndu:
    case rndd:
    case rnde:
    case rndz: require_floats(c, in); break;
    case pln:
      require_floats(c, in);
      c.require(c.subreg(in.src[0]) % 16 == 0 && c.subreg(in.src[1]) == 0 && in.exec_size >= 8,
                "R1", "the operands of `pln` are not an aligned plane and whole registers");
      c.forbid(in.src[0].has_modifier() || in.src[1].has_modifier() || in.dst.region.horizontal > 1,
               "R1", "`pln` has a source modifier or a strided destination");
      break;
    case Opcode::math: check_math(c, in); break;
    case mul:
      if (!is_float(in.src[0].type) && !is_float(in.src[1].type)) check_integer_multiply(c, in);
      break;
    case mach: check_multiply_high(c, in); break;
    default: break;
  }
}

}  // namespace genslc::gen
