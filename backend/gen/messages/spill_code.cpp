#include "backend/gen/messages/spill_code.h"

#include <utility>

#include "backend/gen/messages/descriptors.h"
#include "backend/gen/messages/shapes.h"
#include "isa/gen/launch_state.h"

namespace genslc::backend {

void SpillCode::transfer(MemoryAccess::Operation operation, Reg value, uint32_t offset) {
  const MemoryAccess access{.operation = operation,
                            .space = AddressSpace::spill,
                            .addressing = MemoryAccess::Addressing::aligned_block,
                            .offset = offset};
  const PayloadShape shape = shape_of(program_.target(), access);
  const bool has_own_header = shape.header == PayloadShape::Header::address;
  const Reg header =
      has_own_header ? header_with(offset >> shape.address_shift) : program_.thread_header;
  if (!has_own_header) move_scratch_base(offset - offset % spill_reach(program_.target()));

  const RegInfo info = program_.regs[value];
  const bool is_store = operation == MemoryAccess::Operation::store;
  const unsigned lanes =
      program_.file().narrowest_simd() * std::min(program_.registers_in(value), 2U);
  const Instr send{.hw = is_store && info.masked ? masked(Opcode::send, lanes, info.first_lane)
                                                 : unmasked(Opcode::send, lanes),
                   .order = is_store ? MemoryOrder::writes : MemoryOrder::reads,
                   .header_uses = 1,
                   .access = program_.add_access(access)};
  std::vector<Instr>& code = program_.code;
  if (!is_store) return code.push_back(program_.make(send, {&value, 1}, {&header, 1}));
  const std::array payload = {header, value};
  if (!shape.needs_commit) return code.push_back(program_.make(send, {}, payload));

  const Reg commit = program_.add_block(1);
  code.push_back(program_.make(send, {&commit, 1}, payload));
  code.push_back(program_.make_alu({.hw = unmasked(Opcode::mov, 1), .order = MemoryOrder::writes},
                                   gen::null(), {whole(commit).element(0)}));
}

// A copy of r0, with the address in it.
Reg SpillCode::header_with(uint32_t address) {
  const Operand header = whole(program_.add_block(1));
  program_.code.push_back(
      program_.make_alu({.hw = unmasked(Opcode::mov, program_.file().narrowest_simd())}, header,
                        {whole(program_.thread_header)}));
  program_.code.push_back(program_.make_alu({.hw = unmasked(Opcode::mov, 1), .partial = true},
                                            header.element(gen::OwordBlock::header_offset_dword),
                                            {gen::imm_ud(address)}));
  return header.reg;
}

void SpillCode::move_scratch_base(uint32_t offset) {
  const uint32_t change = offset - std::exchange(base_offset_, offset);
  if (change == 0) return;
  const Operand base =
      whole(program_.thread_header).element(gen::thread_header::scratch_base_dword);
  program_.code.push_back(program_.make_alu({.hw = unmasked(Opcode::add, 1), .partial = true}, base,
                                            {base, gen::imm_ud(change)}));
}

}  // namespace genslc::backend
