// Fences, barriers and the clock.

#include <bit>

#include "backend/gen/select/selection.h"

namespace genslc::backend {
namespace {

constexpr gen::Instruction wait_for_all_results = {
    .opcode = Opcode::sync, .no_mask = true, .awaited = gen::SyncFunction::all_results};

bool is_only_thread(const gen::LaunchState& state) {
  if (state.stage == gen::Stage::tess_control) return state.tess_control.instances == 1;
  return state.stage == gen::Stage::compute && state.compute.threads_per_group == 1;
}

// The paths to memory that a target fences one by one. Each serves its own messages in order.
enum Port : uint8_t { data_port = 1, shared_port = 2, typed_port = 4 };

// One thread's accesses to shared memory stay in order by themselves.
unsigned ports_of(const Selection& s, unsigned kinds) {
  unsigned ports = (kinds & (ir::buffer_memory | ir::image_memory)) != 0 ? data_port : 0;
  if ((kinds & ir::shared_memory) != 0 && !is_only_thread(s.state) &&
      s.state.compute.shared_bytes != 0)
    ports |= s.has(isa::Feature::shared_memory_fence) ? shared_port : data_port;
  if ((kinds & ir::image_memory) != 0 && s.has(isa::Erratum::typed_fence)) ports |= typed_port;
  return ports;
}

// An acquire must not overtake the read that saw the release, and that may be on another port.
void select_fence(Selection& s, Inst fence) {
  unsigned ports = ports_of(s, fence.index());
  const unsigned read_ports =
      (fence.detail() & ir::fence_acquires) != 0 ? ports_of(s, s.plan.synchronising_reads) : 0;
  if (ports != 0 && read_ports != 0 && !std::has_single_bit(ports | read_ports)) {
    if (s.has(isa::Feature::software_scoreboard))
      s.program.code.push_back(
          s.program.make({.hw = wait_for_all_results, .order = MemoryOrder::writes}, {}, {}));
    else
      ports |= read_ports;
  }

  OperandList responses;
  const auto send = [&](Port port, AddressSpace space) {
    if ((ports & port) == 0) return;
    responses.push_back(s.emit.block(1));
    s.send_once({Fence{space, (fence.detail() & ir::fence_begins_interlock) != 0},
                 std::nullopt,
                 1,
                 {s.payload.header().reg},
                 {responses.back().reg},
                 MemoryOrder::writes});
  };
  send(data_port, AddressSpace::buffer);
  send(shared_port, AddressSpace::shared);
  send(typed_port, AddressSpace::image);
  for (const Operand& response : responses) await(s, response);
}

Operand barrier_header(Selection& s) {
  const isa::HeaderFields& fields = s.target().header;
  const bool is_patch = s.state.stage == gen::Stage::tess_control;
  const Operand header = s.emit.block(1);
  s.emit.fill(Opcode::mov, header, gen::imm_ud(0));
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

void await(Selection& s, Operand response) {
  s.emit.unmasked(1, Opcode::mov, gen::null(), response.element(0)).instrs()[0].order =
      MemoryOrder::writes;
}

// One instruction reads both dwords, so that they belong together.
void select_clock(Selection& s, Inst inst) {
  const Operand count = s.emit.block(1, gen::Type::d);
  const gen::Operand timestamp = gen::arf(gen::Arf::timestamp, gen::Type::ud).with({2, 2, 1});
  s.emit.unmasked(2, Opcode::mov, as_unsigned(count), timestamp).instrs()[0].order =
      MemoryOrder::writes;
  s.values.set_components(inst, {count.element(0), count.element(1)});
}

void select_synchronisation(Selection& s, Inst inst) {
  if (inst.is(Op::fence)) return select_fence(s, inst);
  if (is_only_thread(s.state)) return;
  const Operand id = s.values.memo({MemoKey::Kind::barrier_id}, [&] { return barrier_header(s); });
  const gen::Instruction signal =
      s.send_once({.access = BarrierSignal{}, .payload = {id.reg}, .order = MemoryOrder::writes})
          .hw;
  s.program.code.push_back(
      {.hw = gen::wait_for_barrier().predicated(signal.flag, false, signal.predicate),
       .order = MemoryOrder::writes});
}

}  // namespace genslc::backend
