// The physical registers that an instruction uses even before allocation.

#pragma once

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// Bits for the flag words f0.0 to f1.1, one for the accumulator, and one for each message register.
struct ArchitectureUse {
  static constexpr unsigned flag_words = 4;
  static constexpr unsigned accumulator = 1 << flag_words;
  static constexpr unsigned first_message_register = flag_words + 1;
  static constexpr unsigned message_registers = 24;
  static constexpr unsigned places = first_message_register + message_registers;

  uint32_t reads = 0;
  uint32_t writes = 0;

  bool is_none() const { return (reads | writes) == 0; }
};

inline bool writes_two_registers(const gen::Instruction& in, const isa::RegisterFile& file) {
  return in.exec_size * in.dst.region.horizontal * size_of(in.dst.type) > file.bytes;
}

inline ArchitectureUse message_register_use(const Instr& instr, const isa::RegisterFile& file) {
  const gen::Instruction& in = instr.hw;
  const auto from = [&](const gen::Operand& first, uint32_t bits) {
    return bits << (ArchitectureUse::first_message_register + first.byte_offset() / file.bytes);
  };
  if (in.dst.is_mrf()) {
    return {0, from(in.dst, in.halves_four_apart             ? 0b10001
                            : writes_two_registers(in, file) ? 0b11
                                                             : 1)};
  }
  if (instr.mrf_length == 0) return {};
  return {from(in.src[0], (1U << instr.mrf_length) - 1),
          from(in.src[0], (1U << instr.mrf_moved) - 1)};
}

inline ArchitectureUse architecture_use(const Instr& instr, const isa::RegisterFile& file) {
  const gen::Instruction& in = instr.hw;
  const auto named_by = [](const gen::Operand& operand) -> unsigned {
    if (operand.is(gen::Arf::accumulator)) return ArchitectureUse::accumulator;
    if (!operand.is(gen::Arf::flag)) return 0;
    return (size_of(operand.type) == 4 ? 3U : 1U)
           << (operand.arf_index() * 2 + operand.arf_byte() / 2);
  };
  const bool spans_two_words = in.exec_size == 32 || in.predicate == gen::Predicate::any32 ||
                               in.predicate == gen::Predicate::all32;
  const unsigned own_flag = (spans_two_words ? 3U : 1U) << (in.flag + in.channel_offset / 16);
  const bool accumulates = in.opcode == Opcode::mach || in.opcode == Opcode::mac;
  ArchitectureUse use = message_register_use(instr, file);
  use.reads |= named_by(in.src[0]) | (accumulates ? ArchitectureUse::accumulator : 0) |
               (in.predicate != gen::Predicate::none ? own_flag : 0);
  use.writes |=
      named_by(in.dst) |
      (in.write_accumulator || in.opcode == Opcode::mach ? ArchitectureUse::accumulator : 0) |
      (writes_flag(in) ? own_flag : 0);
  return use;
}

}  // namespace genslc::backend
