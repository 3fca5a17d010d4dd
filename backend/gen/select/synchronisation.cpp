// Fences and barriers.

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

bool is_alone(const gen::LaunchState& state) {
  if (state.stage == gen::Stage::tess_control) return state.tess_control.instances == 1;
  return state.stage == gen::Stage::compute && state.compute.threads_per_group == 1;
}

// One thread's accesses to shared memory stay in order by themselves.
void select_fence(Selection& s, Inst fence) {
  const bool orders_shared = (fence.index() & ir::shared_memory) != 0 && !is_alone(s.state) &&
                             s.state.compute.shared_bytes != 0;
  const bool is_separate = s.has(isa::Capability::shared_memory_fence);
  OperandList answers;
  const auto send = [&](gen::MemoryFence kind) {
    answers.push_back(s.emit.block(1));
    s.send_once(kind.encode(s.target()), {s.payload.header().reg}, {answers.back().reg},
                Memory::writes);
  };
  if (fence.index() != ir::shared_memory || (orders_shared && !is_separate)) send({});
  if (orders_shared && is_separate) send({.surface = gen::shared_memory_surface});
  if ((fence.index() & ir::image_memory) != 0 && s.has(isa::Capability::erratum_typed_fence))
    send({.typed = true});
  for (const Operand& answer : answers) await(s, answer);
}

Operand barrier_header(Selection& s) {
  const isa::HeaderFields& fields = s.target().header;
  const bool is_patch = s.state.stage == gen::Stage::tess_control;
  const Operand header = s.emit.block(1);
  s.emit.unmasked(8, Opcode::mov, header, gen::imm_ud(0));
  const Operand dword = header.element(gen::Barrier::id_dword);
  s.emit.alu(Opcode::and_, dword, s.payload.header().element(gen::thread_header::barrier_dword),
             gen::imm_ud(is_patch ? fields.patch_barrier_id_mask : fields.barrier_id_mask));
  if (!is_patch) return header;
  if (fields.patch_barrier_id_shift != 0)
    s.emit.alu(Opcode::shl, dword, dword, gen::imm_ud(fields.patch_barrier_id_shift));
  s.emit.alu(Opcode::or_, dword, dword,
             gen::imm_ud(gen::Barrier::patch_count(s.target(), s.state.tess_control.instances)));
  return header;
}

}  // namespace

void await(Selection& s, Operand answer) {
  s.emit.unmasked(1, Opcode::mov, gen::null(), answer.element(0)).instrs()[0].memory =
      Memory::writes;
}

void select_synchronisation(Selection& s, Inst inst) {
  if (inst.is(Op::fence)) return select_fence(s, inst);
  if (is_alone(s.state)) return;
  const Operand id = s.values.memo({MemoKey::Kind::barrier_id}, [&] { return barrier_header(s); });
  const gen::Instruction signal =
      s.send_once(gen::Barrier{}.encode(s.target()), {id.reg}, {}, Memory::writes).hw;
  s.program.code.push_back(
      {.hw = gen::wait_for_barrier().predicated(signal.flag, false, signal.predicate),
       .memory = Memory::writes});
}

}  // namespace genslc::backend
