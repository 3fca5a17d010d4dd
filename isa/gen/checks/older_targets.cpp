// Checks the extra restrictions that Haswell and earlier place on arithmetic instructions.
#include "isa/gen/checks/context.h"
#include "isa/gen/footprint.h"

namespace genslc::gen {
namespace {

using isa::Erratum;
using isa::Feature;

bool is_direct_register(const Operand& operand) { return operand.is_grf() && !operand.indirect; }

void check_files(CheckContext& c, const Instruction& in) {
  for (const Operand& src : in.src) c.forbid(src.is_mrf(), "S16", "a message register is read");
  const unsigned end = in.halves_four_apart
                           ? c.reg(in.dst) + 5
                           : destination_footprint(c.file, in).end_register(c.file);
  c.forbid(in.dst.is_mrf() && end > c.target.registers.message_registers, "S16",
           "the destination passes the last message register");
  const auto is_f1 = [](const Operand& operand) {
    return operand.is(Arf::flag) && operand.arf_index() % 2 == 1;
  };
  c.forbid(
      c.target.registers.flag_words == 2 && (is_f1(in.dst) || is_f1(in.src[0]) || is_f1(in.src[1])),
      "F1", "this target has no f1");
}

void check_register_pairs(CheckContext& c, const Instruction& in) {
  c.forbid(in.opcode == Opcode::pln && c.reg(in.src[1]) % 2 == 1 &&
               c.target.has(Erratum::even_plane_source),
           "R18", "the second source of `pln` starts on an odd register");
  if (!c.target.has(Erratum::even_register_pairs)) return;
  bool is_odd = is_direct_register(in.dst) &&
                destination_footprint(c.file, in).registers(c.file) == 2 && c.reg(in.dst) % 2 == 1;
  for (unsigned i = 0; i < source_count(in); ++i)
    is_odd |= is_direct_register(in.src[i]) &&
              source_footprint(c.file, in, i).registers(c.file) == 2 && c.reg(in.src[i]) % 2 == 1;
  c.forbid(is_odd, "R18", "an operand of two registers starts on an odd one");
}

void check_width(CheckContext& c, const Instruction& in) {
  c.forbid(in.exec_size > 16 && !in.no_mask && !c.target.has(Feature::simd32_execution_mask), "R19",
           "a masked instruction is wider than SIMD16");
  if (in.exec_size <= 8) return;
  const auto has = [&](isa::Trait auto trait) { return c.target.has(trait); };
  c.forbid(is_three_source(in.opcode) && !has(Feature::simd16_three_source), "R19",
           "a three-source instruction is wider than SIMD8");
  c.forbid(in.opcode == Opcode::math && !has(Feature::simd16_math), "R19",
           "`math` is wider than SIMD8");
  c.forbid(in.align16 && has(Erratum::wide_align16), "R19", "Align16 is wider than SIMD8");
  c.forbid(in.opcode == Opcode::cmp && !in.dst.is_null() && has(Erratum::wide_compare), "R19",
           "a `cmp` to a register is wider than SIMD8");
  c.forbid(
      (in.opcode == Opcode::bfi1 || in.opcode == Opcode::bfi2) && has(Erratum::wide_bit_insert),
      "R19", "`bfi` is wider than SIMD8");
}

// The second half of a two-register instruction reads each source from the next register.
void check_source_spans(CheckContext& c, const Instruction& in) {
  if (in.dst.is_null() || in.dst.indirect ||
      destination_footprint(c.file, in).registers(c.file) != 2)
    return;
  for (unsigned i = in.opcode == Opcode::pln || in.opcode == Opcode::line; i < source_count(in);
       ++i) {
    const Operand& src = in.src[i];
    if (!is_direct_register(src) || src.region.is_scalar()) continue;
    const bool widens_words = size_of(src.type) == 2 && size_of(in.dst.type) == 4 &&
                              src.region.element_of(in.exec_size - 1) == in.exec_size - 1u;
    c.require(source_footprint(c.file, in, i).registers(c.file) >= 2 || widens_words, "R20",
              "a source of one register feeds a destination of two");
  }
}

void check_math_operands(CheckContext& c, const Instruction& in) {
  for (unsigned i = 0; i < source_count(in); ++i) {
    const Operand& src = in.src[i];
    c.forbid(src.is_immediate() && !c.target.has(Feature::math_immediate), "R11",
             "`math` has an immediate");
    c.forbid(!c.target.has(Feature::math_regions) &&
                 (in.align16 || src.has_modifier() ||
                  (in.exec_size > 1 && src.region.element_of(1) != 1)),
             "R11", "this target's `math` ignores modifiers, swizzles and strides");
  }
}

void check_operation_exists(CheckContext& c, const Instruction& in) {
  c.forbid(in.opcode == Opcode::dim && !c.target.has(Feature::dim_instruction), "R21",
           "this target has no `dim`");
  c.forbid(in.opcode == Opcode::sel && in.condition != Condition::none &&
               !c.target.has(Feature::select_with_condition),
           "R21", "this target's `sel` takes no condition");
  const bool rounds =
      in.opcode == Opcode::rndz || in.opcode == Opcode::rnde || in.opcode == Opcode::rndu;
  if (!c.target.has(Feature::one_step_rounding))
    c.require(rounds == (in.condition == Condition::increment), "R21",
              "just `rndz`, `rnde` and `rndu` must flag their increment");
}

void check_align16(CheckContext& c, const Instruction& in) {
  c.require(in.exec_size >= 4, "R22", "Align16 has fewer than four channels");
  bool has_dwords = size_of(in.dst.type) >= 4;
  for (unsigned i = 0; i < source_count(in); ++i) {
    const Operand& src = in.src[i];
    if (src.is_immediate()) continue;
    has_dwords &= size_of(src.type) >= 4;
    c.require(src.region.vertical == 0 || src.region.vertical >= 4 || src.type == Type::df, "R22",
              "an Align16 vertical stride is not 0 or 4");
  }
  c.require(has_dwords, "R22", "an Align16 operand is narrower than a dword");
}

}  // namespace

bool has_older_restrictions(const isa::Target& target) {
  using enum Feature;
  using enum Erratum;
  return !target.features.includes({simd16_three_source, simd16_math, math_regions, math_immediate,
                                    select_with_condition, one_step_rounding, narrow_sources,
                                    simd32_execution_mask}) ||
         target.features.intersects({vec4_vertex_stages, message_registers}) ||
         target.errata.intersects({even_register_pairs, even_plane_source, wide_align16,
                                   wide_compare, wide_bit_insert, upper_accumulator,
                                   compare_needs_switch}) ||
         target.registers.flag_words == 2;
}

void check_older_target(CheckContext& c, const Instruction& in) {
  check_files(c, in);
  check_operation_exists(c, in);
  c.forbid(in.opcode == Opcode::cmp && in.dst.is_null() && !in.switch_thread &&
               c.target.has(Erratum::compare_needs_switch),
           "W9", "a `cmp` to null lacks Switch");
  if (in.dst.type == Type::df || in.src[0].type == Type::df) return;
  check_register_pairs(c, in);
  check_width(c, in);
  if (!c.target.has(Feature::narrow_sources)) check_source_spans(c, in);
  if (in.opcode == Opcode::math) check_math_operands(c, in);
  if (in.align16 && c.target.has(Feature::vec4_vertex_stages)) check_align16(c, in);
  c.forbid(is_dot_product(in.opcode) && in.exec_size < 4, "R22",
           "a dot product has fewer than four channels");
  c.forbid(in.opcode == Opcode::mach && in.channel_offset % 16 >= 8 &&
               c.target.has(Erratum::upper_accumulator),
           "R13", "`mach` in lanes 8-15 has no accumulator");
}

}  // namespace genslc::gen
