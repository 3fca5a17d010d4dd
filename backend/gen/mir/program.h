// The machine IR: Gen instructions on virtual registers, in one list with structured branches. It
// is not in SSA form, because a register may be written in pieces or in both arms of a branch. The
// same types hold the code after allocation, when no virtual register is left.
// docs/machine-ir.md describes it and its text.

#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "backend/gen/mir/access.h"
#include "ir/code.h"
#include "isa/gen/instruction.h"
#include "isa/target.h"

namespace genslc::backend {

using gen::Opcode;

enum class Reg : uint32_t { none = ~0U };
constexpr uint32_t to_index(Reg reg) { return static_cast<uint32_t>(reg); }

template <class T>
using PerReg = ir::Table<Reg, T>;

struct RegInfo {
  static constexpr uint16_t scalar_bytes = 4;
  static constexpr uint16_t anywhere = 0xFFFF;

  uint16_t bytes = 0;  // Whole registers, or `scalar_bytes` for a uniform value.
  // A masked register has a dword for each lane from `first_lane`, and only the enabled lanes write
  // it. Any other is written with NoMask, or by a send.
  bool masked = false;
  uint8_t first_lane = 0;
  uint16_t fixed = anywhere;     // The number of the register where the thread's payload has it.
  uint16_t location = anywhere;  // Its first byte in the register file, once that is assigned.

  bool is_scalar() const { return bytes == scalar_bytes; }
  bool is_fixed() const { return fixed != anywhere; }
};

// A region of a virtual register, or else an immediate or a physical register.
struct Operand {
  gen::Operand hw;  // With a virtual register, its offset counts from the start of that register.
  Reg reg = Reg::none;

  Operand() = default;
  Operand(gen::Operand hardware, Reg virtual_register = Reg::none)
      : hw(hardware), reg(virtual_register) {}

  bool is_null() const { return reg == Reg::none && hw.is_null(); }
  bool is_immediate() const { return hw.is_immediate(); }
  bool is_scalar() const { return hw.region.is_scalar(); }
  Operand as(gen::Type type) const { return {hw.as(type), reg}; }
  Operand with(gen::Region region) const { return {hw.with(region), reg}; }
  Operand element(unsigned index) const { return {hw.element(index), reg}; }
  Operand strided(unsigned stride) const { return {hw.strided(stride), reg}; }
  Operand plus_bytes(unsigned bytes) const { return {hw.plus_bytes(bytes), reg}; }
  // The byte or word at `index` of each lane's dword.
  Operand part(gen::Type type, unsigned index) const {
    const gen::Operand first = hw.as(type).plus_bytes(index * size_of(type));
    return {first.strided(is_scalar() ? 0 : 4 / size_of(type)), reg};
  }
  Operand operator-() const { return {-hw, reg}; }
  bool operator==(const Operand&) const = default;
};

// Consecutive elements from the start of a virtual register.
constexpr gen::Operand from_start(gen::Type type = gen::Type::ud) { return gen::grf_at(0, type); }
inline Operand whole(Reg reg, gen::Type type = gen::Type::ud) { return {from_start(type), reg}; }

// A vec4 thread has two vertices, with four lanes for each. This region reads one component of a
// register that holds a vector for each vertex.
inline constexpr unsigned vec4_lanes = 8;
inline constexpr gen::Region component_region{4, 4, 0};

enum class Role : uint8_t {
  ordinary,
  phi_copy,       // A `mov` that carries a value out of a branch or round a loop.
  indirect_move,  // A `mov` from the byte offset that src1 gives in the register of src0.
  define,         // Starts a register's live range without giving it a value. It has no code.
  release,        // Keeps the unread results of a send allocated until they arrive. It has no code.
  loop_begin,     // Marks where a loop's `while` jumps to.
  halt_target,    // Marks where halted lanes resume.
  relocation,     // A `mov` whose immediate the driver replaces.
};

// The immediate of a relocation is its id with these bits, which keep it from being compacted.
inline constexpr uint32_t relocation_marker = 0x5A500000;

// Reads may change places with each other. A write keeps its place among all reads and writes.
enum class MemoryOrder : uint8_t { none, reads, writes };

// The virtual registers of an instruction are in a list that the Program holds: its definitions,
// and then its uses. A send defines its results, and its first uses are its payload. Any other
// instruction defines at most `hw.dst`. The remaining uses belong to `hw.src`, in order.
struct Instr {
  static constexpr uint32_t no_access = ~0U;

  gen::Instruction hw;
  Role role = Role::ordinary;
  MemoryOrder order = MemoryOrder::none;
  bool partial = false;         // The destination keeps some of what it held.
  bool divergent = false;       // The lanes of a branch may go different ways.
  uint8_t virtual_sources = 0;  // Bit n is set if src[n] is in a virtual register.

  // These are for sends. Where src[2] is not null, it is a scalar to add to the descriptor, or the
  // handle of a bindless surface.
  uint8_t header_uses = 0;  // How many of the payload's registers make up its header.
  uint8_t split_after = 0;  // If not zero, the payload is in two runs, and the first has so many.
  uint8_t mrf_length = 0;   // If not zero, the payload is in so many message registers at src[0].
  uint8_t mrf_moved = 0;    // How many of those the send itself copies from src[1].
  uint8_t def_count = 0;
  uint8_t use_count = 0;
  uint16_t live_registers = 0;  // Filled in only for a report.
  uint32_t access = no_access;  // An index into Program::accesses.
  uint32_t first_reg = 0;       // In the Program's list.
  ir::Location location;

  bool is_send() const { return gen::is_send(hw.opcode); }
  unsigned payload_count() const { return use_count - sources_before(std::size(hw.src)); }
  unsigned sources_before(unsigned index) const {
    return std::popcount(virtual_sources & ((1U << index) - 1));
  }
  bool has_code() const { return role != Role::define && role != Role::release; }
  bool is_control_flow() const { return role == Role::loop_begin || gen::is_branch(hw.opcode); }
  // Nothing is scheduled across one of these.
  bool ends_block() const { return is_control_flow() || hw.end_of_thread; }
};

class Program {
 public:
  Program(const isa::Target& target, unsigned width, size_t expected_size = 0)
      : simd(width), target_(&target), register_shift_(std::countr_zero(target.registers.bytes)) {
    code.reserve(expected_size);
    regs.reserve(expected_size);
    references_.reserve(4 * expected_size);
  }

  unsigned simd;
  bool is_vec4 = false;
  bool has_exact_mad = false;  // Some `mad` must round in the same way wherever it appears.
  ir::FloatControls floats;
  std::vector<Instr> code;
  PerReg<RegInfo> regs;
  std::vector<Access> accesses;
  Reg thread_header = Reg::none;  // r0.
  unsigned scratch_bytes = 0;     // For local arrays, and then for spills.
  bool is_assigned = false;       // Whether each virtual register has its location.
  ir::Location location;          // make() gives it to an instruction that has none.

  const isa::Target& target() const { return *target_; }
  bool has(isa::Trait auto trait) const { return target_->has(trait); }
  const isa::RegisterFile& file() const { return target_->registers; }
  // The size of a register, in whole physical registers.
  unsigned registers_in(Reg reg) const { return ((regs[reg].bytes - 1) >> register_shift_) + 1; }
  unsigned registers_in(std::span<const Reg> run) const {
    unsigned count = 0;
    for (Reg reg : run) count += registers_in(reg);
    return count;
  }

  Reg add_reg(RegInfo info) {
    regs.push_back(info);
    return Reg(regs.size() - 1);
  }
  Reg add_block(unsigned registers) { return add_reg({uint16_t(registers << register_shift_)}); }
  uint32_t add_access(const Access& access) {
    accesses.push_back(access);
    return accesses.size() - 1;
  }
  // Null unless the instruction is a send of this kind.
  template <class Kind>
  const Kind* access_of(const Instr& instr) const {
    return instr.is_send() ? std::get_if<Kind>(&accesses[instr.access]) : nullptr;
  }

  // Both return an instruction with these registers, without adding it to the code.
  Instr make(Instr instr, std::span<const Reg> defs, std::span<const Reg> uses);
  Instr make_alu(Instr instr, const Operand& dst, std::initializer_list<Operand> sources);
  // The same in place, which saves copying an instruction that is in the code already.
  void set_operands(Instr& instr, const Operand& dst, const Operand& a, const Operand& b,
                    const Operand& c);

  // Definitions, then uses. These spans are valid until the next make().
  std::span<Reg> refs(const Instr& i) {
    return {references_.data() + i.first_reg, size_t{i.def_count} + i.use_count};
  }
  std::span<const Reg> refs(const Instr& i) const {
    return {references_.data() + i.first_reg, size_t{i.def_count} + i.use_count};
  }
  std::span<const Reg> defs(const Instr& i) const { return refs(i).first(i.def_count); }
  std::span<const Reg> uses(const Instr& i) const { return refs(i).subspan(i.def_count); }
  std::span<const Reg> payload(const Instr& i) const { return uses(i).first(i.payload_count()); }
  Operand source(const Instr& i, unsigned index) const {
    if ((i.virtual_sources >> index & 1) == 0) return i.hw.src[index];
    return {i.hw.src[index], uses(i)[i.payload_count() + i.sources_before(index)]};
  }

 private:
  const isa::Target* target_;
  unsigned register_shift_;
  std::vector<Reg> references_;
};

inline Instr Program::make(Instr instr, std::span<const Reg> defs, std::span<const Reg> uses) {
  instr.first_reg = references_.size();
  if (instr.location.line == 0) instr.location = location;
  instr.def_count = defs.size();
  instr.use_count = uses.size();
  for (Reg reg : defs) references_.push_back(reg);
  for (Reg reg : uses) references_.push_back(reg);
  return instr;
}

inline Instr Program::make_alu(Instr instr, const Operand& dst,
                               std::initializer_list<Operand> sources) {
  std::array<Operand, 3> all;
  std::ranges::copy(sources, all.begin());
  set_operands(instr, dst, all[0], all[1], all[2]);
  return instr;
}

inline void Program::set_operands(Instr& instr, const Operand& dst, const Operand& a,
                                  const Operand& b, const Operand& c) {
  if (instr.location.line == 0) instr.location = location;
  instr.first_reg = references_.size();
  instr.hw.dst = dst.hw;
  instr.def_count = dst.reg != Reg::none ? 1 : 0;
  if (dst.reg != Reg::none) references_.push_back(dst.reg);
  unsigned virtual_sources = 0, use_count = 0;
  const auto set_source = [&](unsigned index, const Operand& source) {
    instr.hw.src[index] = source.hw;
    if (source.reg == Reg::none) return;
    references_.push_back(source.reg);
    virtual_sources |= 1U << index;
    ++use_count;
  };
  set_source(0, a);
  set_source(1, b);
  set_source(2, c);
  instr.virtual_sources = virtual_sources;
  instr.use_count = use_count;
}

// An instruction whose operands Program::make_alu() will give.
constexpr gen::Instruction masked(Opcode opcode, unsigned exec_size, unsigned first_lane = 0) {
  return gen::alu(opcode, exec_size, {}, {}).at_channel(first_lane);
}
constexpr gen::Instruction unmasked(Opcode opcode, unsigned exec_size) {
  return masked(opcode, exec_size).unmasked();
}

}  // namespace genslc::backend
