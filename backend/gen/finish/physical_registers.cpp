#include <utility>

#include "backend/gen/finish/passes.h"

namespace genslc::backend {
namespace {

void replace_registers(const Program& program, Instr& instr) {
  const auto located = [&](const gen::Operand& operand, Reg reg) {
    return operand.plus_bytes(program.regs[reg].location);
  };
  gen::Instruction& hw = instr.hw;
  if (instr.def_count != 0)
    hw.dst = located(hw.dst.is_null() ? from_start() : hw.dst, program.defs(instr)[0]);
  const std::span<const Reg> uses = program.uses(instr);
  size_t use = instr.payload_count();
  if (use != 0) hw.src[0] = located(from_start(), uses[0]);
  if (instr.split_after != 0) hw.src[1] = located(from_start(), uses[instr.split_after]);
  for (unsigned i = 0; instr.virtual_sources >> i != 0; ++i) {
    if ((instr.virtual_sources >> i & 1) != 0) hw.src[i] = located(hw.src[i], uses[use++]);
  }
  instr.def_count = instr.use_count = instr.virtual_sources = 0;
  instr.header_uses = instr.split_after = 0;
}

// The address goes into a0. Where each lane has its own, the hardware reads those of disabled lanes
// too, so they first get a harmless one.
void expand_indirect_move(Instr& instr, uint32_t position, Insertions& insertions) {
  gen::Instruction& move = instr.hw;
  const bool is_scalar = move.exec_size == 1;
  const bool has_one_address = is_scalar || move.src[1].region == gen::scalar_region;
  const gen::Operand addresses = gen::address().strided(has_one_address ? 0 : 1);
  const gen::Operand base = gen::imm_uw(move.src[0].byte_offset());
  if (!has_one_address)
    insertions.before(position,
                      beside(instr, gen::mov(move.exec_size, addresses, base).unmasked()));
  gen::Instruction locate = move;
  locate.opcode = Opcode::add;
  locate.dst = addresses;
  locate.src[0] = std::exchange(locate.src[1], base);
  if (has_one_address) {
    locate.exec_size = 1;
    locate.no_mask = true;
  }
  insertions.before(position, beside(instr, locate));
  move.src[0] = gen::indirect(0, 0, move.dst.type,
                              is_scalar         ? gen::scalar_region
                              : has_one_address ? gen::linear_region(move.dst.type)
                                                : gen::per_channel_region);
  move.src[1] = {};
}

}  // namespace

bool use_physical_registers(Program& program, const Attempt&) {
  std::erase_if(program.code, [](const Instr& instr) { return !instr.has_code(); });
  Insertions insertions;
  for (uint32_t position = 0; position < program.code.size(); ++position) {
    Instr& instr = program.code[position];
    replace_registers(program, instr);
    if (instr.role == Role::indirect_move) expand_indirect_move(instr, position, insertions);
    if (instr.role == Role::indirect_move || instr.role == Role::phi_copy)
      instr.role = Role::ordinary;
  }
  insertions.apply(program.code);
  return true;
}

}  // namespace genslc::backend
