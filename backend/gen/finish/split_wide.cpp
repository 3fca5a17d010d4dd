// The hardware itself runs a two-register instruction as two halves. So the allocator already keeps
// the first half's result away from the second half's sources, and splitting is always safe.

#include "backend/gen/finish/split_wide.h"

#include <algorithm>
#include <utility>

#include "backend/gen/finish/passes.h"

namespace genslc::backend {
namespace {

using gen::Instruction;
using isa::Erratum;
using isa::Feature;

unsigned destination_step(const Instruction& in) {
  return std::max<unsigned>(in.dst.region.horizontal, 1) * size_of(in.dst.type);
}

bool is_odd(const gen::Operand& operand, const isa::RegisterFile& file) {
  return operand.byte_offset() / file.bytes % 2 != 0;
}

// The bytes from the first lane's element to that of the first in the second half.
unsigned half_way(const Instruction& in, unsigned index, const isa::RegisterFile& file) {
  const gen::Operand& source = in.src[index];
  if (in.opcode == Opcode::pln && index == 1) return 2 * file.bytes;
  return source.region.element_of(in.exec_size / 2) * size_of(source.type);
}

// For its second half, older hardware can only step a source to the next register.
bool can_step(const Instruction& in, unsigned index, const isa::Target& target) {
  const isa::RegisterFile& file = target.registers;
  const gen::Operand& source = in.src[index];
  if (!source.is_grf() || source.region.is_scalar() || in.opcode == Opcode::pln) return true;
  if (index == 0 && size_of(source.type) == 2 && source.byte_offset() % file.bytes == 0 &&
      source.region == gen::linear_region(source.type) && size_of(in.dst.type) == 4 &&
      destination_step(in) == 4)
    return true;
  const bool repeats = source.region.width > 1 && source.region.horizontal == 0;
  return half_way(in, index, file) == file.bytes && !repeats &&
         (!is_odd(source, file) || !target.has(Erratum::even_register_pairs));
}

Instruction half_of(Instruction in, bool is_second, const isa::RegisterFile& file) {
  const unsigned lanes = in.exec_size / 2;
  if (is_second) {
    for (unsigned i = 0; i < source_count(in); ++i) {
      if (in.src[i].is_grf()) in.src[i] = in.src[i].plus_bytes(half_way(in, i, file));
    }
    // The destination may be the accumulator, whose registers have a pitch of their own.
    const unsigned registers =
        file.register_at(lanes * destination_step(in)) * (in.halves_four_apart ? 4 : 1);
    if (!in.dst.is_null()) in.dst = in.dst.plus_bytes(registers * in.dst.pitch(file.bytes));
    if (lanes >= file.narrowest_simd()) in.channel_offset += lanes;
  }
  in.halves_four_apart = false;
  in.exec_size = lanes;
  return in;
}

void add_in_halves(Program& program, Instr instr) {
  if (!must_split(instr.hw, program.target())) return program.code.push_back(instr);
  const Instruction whole = instr.hw;
  for (bool is_second : {false, true}) {
    instr.hw = half_of(whole, is_second, program.file());
    add_in_halves(program, instr);
  }
}

}  // namespace

bool must_split(const Instruction& in, const isa::Target& target) {
  if (target.has(Feature::narrow_sources) || !is_arithmetic(in.opcode) ||
      in.exec_size * destination_step(in) <= target.registers.bytes)
    return false;
  if (in.align16 && target.has(Erratum::wide_align16)) return true;
  if (is_three_source(in.opcode) && !target.has(Feature::simd16_three_source)) return true;
  if (in.opcode == Opcode::math && !target.has(Feature::simd16_math)) return true;
  if (in.opcode == Opcode::cmp && !in.dst.is_null() && target.has(Erratum::wide_compare))
    return true;
  if ((in.opcode == Opcode::bfi1 || in.opcode == Opcode::bfi2) &&
      target.has(Erratum::wide_bit_insert))
    return true;
  if (in.dst.is_grf() && is_odd(in.dst, target.registers) &&
      target.has(Erratum::even_register_pairs))
    return true;
  for (unsigned i = 0; i < source_count(in); ++i) {
    if (!can_step(in, i, target)) return true;
  }
  return false;
}

bool split_wide_instructions(Program& program, const Attempt&) {
  const auto is_too_wide = [&](const Instr& instr) {
    return must_split(instr.hw, program.target());
  };
  if (program.has(Feature::narrow_sources) || std::ranges::none_of(program.code, is_too_wide))
    return false;
  const std::vector<Instr> old = std::exchange(program.code, {});
  program.code.reserve(2 * old.size());
  for (const Instr& instr : old) add_in_halves(program, instr);
  return true;
}

}  // namespace genslc::backend
