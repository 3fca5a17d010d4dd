// Gen instructions on virtual registers, in one list with structured branches.

#pragma once

#include <span>
#include <vector>

#include "ir/code.h"
#include "isa/gen/instruction.h"

namespace genslc::backend {

using gen::Opcode;
using gen::register_bytes;

enum class Reg : uint32_t { none = ~0U };
constexpr uint32_t to_index(Reg reg) { return static_cast<uint32_t>(reg); }

template <class T>
using PerReg = ir::Table<Reg, T>;

struct RegInfo {
  static constexpr uint8_t anywhere = 0xFF;

  uint16_t bytes = 0;  // Whole registers, or four for a uniform scalar.
  // A masked register has a dword for each channel from `first_channel`, and only the enabled
  // channels write it. Any other is written whole, whichever channels run.
  bool masked = false;
  uint8_t first_channel = 0;
  uint8_t fixed = anywhere;  // Where the thread's payload has it.
  // If not zero, this is the first of consecutive registers that hold so many channels each.
  uint8_t channels_each = 0;

  bool is_scalar() const { return bytes < register_bytes; }
  bool is_fixed() const { return fixed != anywhere; }
  unsigned registers() const { return (bytes + register_bytes - 1) / register_bytes; }
};

enum class Role : uint8_t {
  ordinary,
  merge_copy,     // Gives a param or result its value; goes if both sides can share a register.
  indirect_move,  // From the byte offset that src1 gives in the register of src0.
  define,         // Starts a register's life, with no value and no code.
  release,        // Ends the life of results that nothing reads, once they have arrived. No code.
  loop_begin,     // No code.
  halt_target,    // Where halted channels resume.
};

// What an instruction must keep its order with.
enum class Memory : uint8_t { none, reads, writes };

struct Instr {
  // Virtual operands count their offsets from the start of their register.
  gen::Instruction hw;
  Role role = Role::ordinary;
  Memory memory = Memory::none;
  bool partial : 1 = false;    // Keeps some of what its destination held.
  bool divergent : 1 = false;  // Of a branch: channels may go different ways.
  bool is_seated : 1 = false;  // Of a send: its payload is in message registers already.
  bool interleaves_colors : 1 =
      false;                    // Of a send: the second halves of RGBA follow all the first.
  uint8_t virtual_sources = 0;  // Bit n: src[n] takes the next use.
  uint8_t leading_uses = 0;     // Those of a send that go in src0: its header, until it is split.
  uint8_t def_count = 0;
  uint8_t use_count = 0;
  uint32_t first_reg = 0;
  ir::Location location;

  bool is_send() const { return gen::is_send(hw.opcode); }
  // A send's uses are its payload, and then perhaps src[2]: a scalar to add to its descriptor.
  unsigned payload_count() const {
    return is_seated ? 0 : use_count - (hw.descriptor_in_register ? 1 : 0);
  }
  bool has_code() const { return role != Role::define && role != Role::release; }
  // Nothing is scheduled across one of these.
  bool ends_block() const {
    return role >= Role::loop_begin || gen::is_branch(hw.opcode) || hw.end_of_thread;
  }
};

struct Program {
  Program(unsigned width, size_t expected_size) : simd(width) {
    code.reserve(expected_size);
    regs.reserve(expected_size);
    references_.reserve(4 * expected_size);
  }

  unsigned simd;
  std::vector<Instr> code;
  PerReg<RegInfo> regs;
  Reg thread_header = Reg::none;  // r0.
  unsigned scratch_registers = 0;
  ir::Location location;  // Of the source that is being selected. make() passes it on.

  Reg add_reg(RegInfo info) {
    regs.push_back(info);
    return Reg(regs.size() - 1);
  }

  Instr make(Instr instr, std::span<const Reg> defs, std::span<const Reg> uses) {
    instr.first_reg = references_.size();
    if (instr.location.line == 0) instr.location = location;
    instr.def_count = defs.size();
    instr.use_count = uses.size();
    for (Reg reg : defs) references_.push_back(reg);
    for (Reg reg : uses) references_.push_back(reg);
    return instr;
  }

  // Definitions, then uses. These spans last until the next make().
  std::span<Reg> refs(const Instr& i) {
    return {references_.data() + i.first_reg, size_t{i.def_count} + i.use_count};
  }
  std::span<const Reg> refs(const Instr& i) const {
    return {references_.data() + i.first_reg, size_t{i.def_count} + i.use_count};
  }
  std::span<const Reg> defs(const Instr& i) const { return refs(i).first(i.def_count); }
  std::span<const Reg> uses(const Instr& i) const { return refs(i).subspan(i.def_count); }

 private:
  std::vector<Reg> references_;
};

// Bits for the flag words f0.0 to f1.1, one for the accumulator, and one for each message register.
struct ArchitectureUse {
  static constexpr unsigned flag_words = 4;
  static constexpr unsigned accumulator = 1 << flag_words;
  static constexpr unsigned first_message_register = flag_words + 1;
  static constexpr unsigned message_registers = 24;
  static constexpr unsigned places = first_message_register + message_registers;

  uint32_t reads = 0;
  uint32_t writes = 0;
};

// The hardware makes two messages of it.
inline bool is_wide_math(const gen::Instruction& in) {
  return in.message.unit == gen::Unit::math && in.exec_size == 16;
}

inline ArchitectureUse message_register_use(const gen::Instruction& in) {
  const auto from = [](unsigned first, uint32_t bits) {
    return bits << (ArchitectureUse::first_message_register + first);
  };
  if (in.dst.is_mrf()) {
    const bool is_wide =
        in.exec_size * in.dst.region.horizontal * size_of(in.dst.type) > register_bytes;
    return {0, from(in.dst.reg, in.halves_four_apart ? 0b10001 : is_wide ? 0b11 : 1)};
  }
  if (!is_send(in.opcode) || !in.src[0].is_mrf()) return {};
  const unsigned length = in.message.length() * (is_wide_math(in) ? 2 : 1);
  return {from(in.src[0].reg, (1U << length) - 1),
          in.src[1].is_null() ? 0 : from(in.src[0].reg, is_wide_math(in) ? 0b11 : 1)};
}

inline ArchitectureUse architecture_use(const gen::Instruction& in) {
  const auto named_by = [](const gen::Operand& operand) -> unsigned {
    if (operand.is(gen::Arf::accumulator)) return ArchitectureUse::accumulator;
    if (!operand.is(gen::Arf::flag)) return 0;
    return (size_of(operand.type) == 4 ? 3U : 1U) << ((operand.reg & 1) * 2 + operand.subreg / 2);
  };
  const unsigned own_flag = (in.exec_size == 32 || in.predicate >= gen::Predicate::any32 ? 3U : 1U)
                            << (in.flag + in.channel_offset / 16);
  const bool accumulates = in.opcode == Opcode::mach || in.opcode == Opcode::mac;
  ArchitectureUse use = message_register_use(in);
  use.reads |= named_by(in.src[0]) | (accumulates ? ArchitectureUse::accumulator : 0) |
               (in.predicate != gen::Predicate::none ? own_flag : 0);
  use.writes |=
      named_by(in.dst) |
      (in.write_accumulator || in.opcode == Opcode::mach ? ArchitectureUse::accumulator : 0) |
      (writes_flag(in) ? own_flag : 0);
  return use;
}

}  // namespace genslc::backend
