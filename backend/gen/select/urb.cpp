// URB entries: the vertices and patches that the stages ahead of the rasteriser read and write.

#include <algorithm>

#include "backend/gen/select/selection.h"
#include "backend/gen/select/vec4.h"

namespace genslc::backend {
namespace {

using gen::Type;

void select_input_handle(Selection& s, Inst inst) {
  const gen::Payload& layout = s.payload.layout();
  const Inst vertex = inst.operand(0);
  const Operand handles = s.payload.registers(
      layout.input_handles, layout.fixed_registers - layout.input_handles, Type::d);
  if (vertex.is_literal()) return s.values.set(inst, handles.element(vertex.bits()));
  const Operand number = s.values.read(vertex, zero_extended);
  gather_dwords(s, s.values.define(inst), handles, number);
}

// Each vertex has a register of handles. Those that a variable index can reach are one virtual
// register.
void select_own_input_handle(Selection& s, Inst inst) {
  const unsigned first = s.payload.layout().input_handles;
  const unsigned indexed = s.plan.inputs.indexed_handles;
  const Inst vertex = inst.operand(0);
  if (indexed == 0)
    return s.values.set(inst, s.payload.registers(first + vertex.bits(), 1, Type::d));
  const Operand handles = s.payload.registers(first, indexed, Type::d);
  if (vertex.is_literal())
    return s.values.set(inst, handles.plus_bytes(vertex.bits() * s.emit.register_bytes()));

  const Operand number = s.values.read(vertex, zero_extended);
  const bool is_uniform = number.is_scalar();
  const Operand scaled = is_uniform ? s.emit.scalar(Type::d) : s.emit.per_lane(Type::d);
  s.emit.alu(
      Opcode::shl, scaled, number,
      gen::imm_d(std::countr_zero(is_uniform ? s.emit.register_bytes() : s.emit.narrowest())));
  if (is_uniform) return move_indirectly(s, s.values.define(inst), handles, scaled);
  const Operand dword = s.emit.per_lane(Type::d);
  s.emit.alu(Opcode::add, dword, scaled, number_lanes(s));
  gather_dwords(s, s.values.define(inst), handles, dword);
}

// A send with its handles, and any offset that is not constant.
LaneSend begin_urb_access(Selection& s, Inst inst, MemoryOrder order) {
  const Inst further = inst.operand(1);
  const uint64_t slot = inst.index() + (further.is_literal() ? further.bits() : 0);
  const bool is_constant = further.is_literal() && slot <= gen::UrbMessage::max_offset;
  const bool writes = inst.is(Op::write_entry);
  LaneSend send{.access = UrbAccess{.write = writes,
                                    .offset = uint16_t(is_constant ? slot : inst.index()),
                                    .has_offsets = !is_constant,
                                    .has_mask = writes && inst.detail() != 0},
                .has_handles = true,
                .parameters = {s.values.read_any(inst.operand(0))},
                .order = order};
  if (!is_constant) send.parameters.push_back(s.values.read_any(further));
  return send;
}

void read_urb(Selection& s, Inst inst) {
  LaneSend send =
      begin_urb_access(s, inst, inst.is(Op::reread_entry) ? MemoryOrder::reads : MemoryOrder::none);
  send.results = s.values.define_components(inst);
  while (send.results.back().is_null()) send.results.pop_back();
  s.emit.send_lanes(send);
}

void write_urb(Selection& s, Inst inst) {
  LaneSend send = begin_urb_access(s, inst, MemoryOrder::writes);
  if (inst.detail() != 0)
    send.parameters.emplace_back(gen::imm_ud(inst.detail() << gen::UrbMessage::channel_mask_shift));
  for (unsigned i = 2; i < inst.operand_count(); ++i) {
    const Inst value = inst.operand(i);
    send.parameters.push_back(value.is(Op::undef) ? Operand() : s.values.read_any(value));
  }
  s.emit.send_lanes(send);
  s.last_urb_write = s.emit.position();
}

void write_vertex(Selection& s) {
  const ir::Shader& shader = s.plan.shader;
  std::vector<Value> values(size_t{4} * s.state.entry_slots(), Value::none);
  for (Value store : s.plan.output_stores) {
    const Inst inst = shader.code[store];
    const auto place = s.plan.urb.in_vertex(shader.interface.outputs[inst.index()], inst.detail());
    if (place && !inst.operand(0).is(Op::undef)) values[*place] = inst.operand(0);
  }

  // An attribute that is passed through can be sent from the thread's payload without a copy, but
  // not by the last send, which needs the top registers. So the write with the fewest goes last.
  const auto attributes_in = [&](DwordRun run) {
    return std::ranges::count_if(
        std::span(values).subspan(run.first, run.end - run.first),
        [&](Value value) { return value != Value::none && shader.code[value].is(Op::load_input); });
  };
  std::vector<DwordRun> runs = s.plan.urb.vertex_writes(values);
  const auto last = std::ranges::min_element(runs.rbegin(), runs.rend(), {}, attributes_in).base();
  std::rotate(last - 1, last, runs.end());
  const Lanes all{0, s.emit.simd()};
  for (const auto [first, end] : runs) {
    RegList payload = {output_handle(s).reg};
    for (size_t i = first; i < end; ++i) {
      const Operand operand = values[i] != Value::none ? s.values.read_any(shader.code[values[i]])
                              : i < 4                  ? Operand(gen::imm_ud(0))
                                                       : Operand();
      payload.push_back(s.emit.parameter(operand, all, i));
    }
    s.emit.send({UrbAccess{.write = true, .offset = uint16_t(first / 4)},
                 all,
                 1,
                 payload,
                 {},
                 MemoryOrder::writes});
  }
}

// Rule W6 wants a last write of this form. It writes a zero to the first dword of the vertex in
// lane 0, which is always enabled and has a zero there already.
void write_nothing_from_all_lanes(Selection& s) {
  const auto filled = [&](unsigned registers, Operand value) {
    const Operand block = s.emit.block(registers);
    s.emit.unmasked(s.emit.narrowest() * registers, Opcode::mov, block, value.as(Type::ud));
    return block.reg;
  };
  const RegList payload = {filled(1, output_handle(s).element(0)),
                           filled(1, gen::imm_ud(1 << gen::UrbMessage::channel_mask_shift)),
                           filled(2, gen::imm_ud(0)), filled(2, gen::imm_ud(0))};
  s.send_once({UrbAccess{.write = true, .has_mask = true},
               std::nullopt,
               1,
               payload,
               {},
               MemoryOrder::writes});
}

}  // namespace

Operand output_handle(Selection& s) {
  if (s.state.stage == gen::Stage::tess_control && !s.plan.urb.has_patch_per_lane())
    return s.payload.header().as(Type::d).element(gen::thread_header::patch_handle_dword);
  const Operand handles = s.payload.registers(s.payload.layout().urb_handles, 1, Type::d);
  const bool has_invocation =
      s.state.stage == gen::Stage::geometry && s.state.geometry.invocations > 1;
  return has_invocation ? handles.part(Type::uw, 0) : handles;
}

void select_urb_access(Selection& s, Inst inst) {
  if (inst.is(Op::input_handle)) return select_input_handle(s, inst);
  if (inst.is(Op::own_input_handle)) return select_own_input_handle(s, inst);
  return inst.is(Op::write_entry) ? write_urb(s, inst) : read_urb(s, inst);
}

void end_with_urb_write(Selection& s) {
  if (s.plan.is_vec4) return vec4::end_with_urb_write(s);
  if (s.state.stage == gen::Stage::vertex || s.state.stage == gen::Stage::tess_evaluation) {
    write_vertex(s);
    if (s.state.stage == gen::Stage::tess_evaluation && s.has(isa::Erratum::evaluation_end))
      write_nothing_from_all_lanes(s);
    return;
  }
  if (s.last_urb_write == s.emit.position()) return;
  // The thread needs a write to end on, and a zero is harmless in the first dword of a patch. A
  // geometry shader gets here only if it never ends.
  const Operand first_dword = gen::imm_ud(1 << gen::UrbMessage::channel_mask_shift);
  s.emit.send_lanes({.access = UrbAccess{.write = true, .has_mask = true},
                     .has_handles = true,
                     .parameters = {output_handle(s), first_dword, Operand(gen::imm_ud(0))},
                     .order = MemoryOrder::writes});
}

}  // namespace genslc::backend
