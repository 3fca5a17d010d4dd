// URB entries: the vertices and patches that the stages ahead of the rasteriser read and write.

#include <algorithm>

#include "backend/gen/select/selection.h"
#include "backend/gen/vec4/vec4.h"
#include "isa/gen/messages.h"

namespace genslc::backend {
namespace {

using gen::Type;

constexpr Channels all_eight{0, 8};

void select_input_handle(Selection& s, Inst inst) {
  const gen::Payload& layout = s.payload.layout();
  const Inst vertex = inst.operand(0);
  const Operand handles = s.payload.registers(
      layout.input_handles, layout.fixed_registers - layout.input_handles, Type::d);
  if (vertex.is_literal()) return s.values.set(inst, handles.element(vertex.bits()));
  const Operand number = s.values.read(vertex, zero_extended);
  gather_dwords(s, s.values.define(inst), handles, number);
}

// Each vertex has a register of handles. Those that a variable may choose are one block.
void select_own_input_handle(Selection& s, Inst inst) {
  const unsigned first = s.payload.layout().input_handles;
  const unsigned indexed = s.plan.inputs.indexed_handles;
  const Inst vertex = inst.operand(0);
  if (indexed == 0)
    return s.values.set(inst, s.payload.registers(first + vertex.bits(), 1, Type::d));
  const Operand handles = s.payload.registers(first, indexed, Type::d);
  if (vertex.is_literal())
    return s.values.set(inst, handles.plus_bytes(vertex.bits() * register_bytes));

  const Operand number = s.values.read(vertex, zero_extended);
  const bool is_uniform = number.is_scalar();
  const Operand scaled = is_uniform ? s.emit.scalar(Type::d) : s.emit.per_channel(Type::d);
  s.emit.alu(Opcode::shl, scaled, number, gen::imm_d(is_uniform ? 5 : 3));
  if (is_uniform) return move_indirectly(s, s.values.define(inst), handles, scaled);
  const Operand dword = s.emit.per_channel(Type::d);
  s.emit.alu(Opcode::add, dword, scaled, number_channels(s));
  gather_dwords(s, s.values.define(inst), handles, dword);
}

// Gives the message its handle, and any offset that is not constant.
gen::UrbMessage address(Selection& s, Inst access, ChannelMessage& message) {
  const Inst further = access.operand(1);
  const uint64_t slot = access.index() + (further.is_literal() ? further.bits() : 0);
  const bool is_constant = further.is_literal() && slot <= gen::UrbMessage::max_offset;
  message.parameters = {s.values.read_any(access.operand(0))};
  if (!is_constant) message.parameters.push_back(s.values.read_any(further));
  return {.write = access.is(Op::write_entry),
          .offset = uint16_t(is_constant ? slot : access.index()),
          .per_channel_offsets = !is_constant};
}

void read_entry(Selection& s, Inst inst) {
  ChannelMessage message{.memory = inst.is(Op::reread_entry) ? Memory::reads : Memory::none};
  gen::UrbMessage kind = address(s, inst, message);
  message.results = s.values.define_components(inst);
  while (message.results.back().is_null()) message.results.pop_back();
  kind.components = message.results.size();
  s.emit.send(message, [&](Channels) { return kind.encode(s.target()); });
}

void write_entry(Selection& s, Inst inst) {
  ChannelMessage message{.memory = Memory::writes};
  gen::UrbMessage kind = address(s, inst, message);
  kind.channel_masks = inst.detail() != 0;
  kind.components = inst.operand_count() - 2;
  if (kind.channel_masks)
    message.parameters.push_back(gen::imm_ud(inst.detail() << gen::UrbMessage::channel_mask_shift));
  for (unsigned i = 2; i < inst.operand_count(); ++i) {
    const Inst value = inst.operand(i);
    message.parameters.push_back(value.is(Op::undef) ? Operand() : s.values.read_any(value));
  }
  s.emit.send(message, [&](Channels) { return kind.encode(s.target()); });
  s.last_entry_write = s.emit.position();
}

void write_vertex(Selection& s) {
  const ir::Shader& shader = s.plan.shader;
  std::vector<Value> values(size_t{4} * s.state.entry_slots(), Value::none);
  for (Value store : s.plan.output_stores) {
    const Inst inst = shader.code[store];
    const auto place =
        s.plan.entries.in_vertex(shader.interface.outputs[inst.index()], inst.detail());
    if (place && !inst.operand(0).is(Op::undef)) values[*place] = inst.operand(0);
  }

  // Attributes can be sent from where they arrived, except by the thread's last message.
  const auto attributes_in = [&](DwordRun run) {
    return std::ranges::count_if(
        std::span(values).subspan(run.first, run.end - run.first),
        [&](Value value) { return value != Value::none && shader.code[value].is(Op::load_input); });
  };
  std::vector<DwordRun> runs = s.plan.entries.vertex_writes(values);
  const auto last = std::ranges::min_element(runs.rbegin(), runs.rend(), {}, attributes_in).base();
  std::rotate(last - 1, last, runs.end());
  for (const auto [first, end] : runs) {
    RegList payload = {output_handle(s).reg};
    for (size_t i = first; i < end; ++i) {
      const Operand operand = values[i] != Value::none ? s.values.read_any(shader.code[values[i]])
                              : i < 4                  ? Operand(gen::imm_ud(0))
                                                       : Operand();
      payload.push_back(s.emit.parameter(operand, all_eight, i));
    }
    const gen::UrbMessage kind{.offset = uint16_t(first / 4), .components = uint8_t(end - first)};
    s.emit.send_registers(kind.encode(s.target()), all_eight, payload, {}, Memory::writes);
  }
}

// Channel 0 is always enabled, and the first dword of its vertex is zero already.
void write_nothing_from_all_channels(Selection& s) {
  const gen::UrbMessage kind{.components = 4, .channel_masks = true};
  const auto filled = [&](unsigned registers, Operand value) {
    const Operand block = s.emit.block(registers);
    s.emit.unmasked(8 * registers, Opcode::mov, block, value.as(Type::ud));
    return block.reg;
  };
  const RegList payload = {filled(1, output_handle(s).element(0)),
                           filled(1, gen::imm_ud(1 << gen::UrbMessage::channel_mask_shift)),
                           filled(2, gen::imm_ud(0)), filled(2, gen::imm_ud(0))};
  s.send_once(kind.encode(s.target()), payload, {}, Memory::writes);
}

}  // namespace

Operand output_handle(Selection& s) {
  if (s.state.stage == gen::Stage::tess_control && !s.plan.entries.has_patch_per_channel())
    return s.payload.header().as(Type::d).element(gen::thread_header::patch_handle_dword);
  const Operand handles = s.payload.registers(s.payload.layout().urb_handles, 1, Type::d);
  const bool has_invocation =
      s.state.stage == gen::Stage::geometry && s.state.geometry.invocations > 1;
  return has_invocation ? handles.part(Type::uw, 0) : handles;
}

void select_entry(Selection& s, Inst inst) {
  if (inst.is(Op::input_handle)) return select_input_handle(s, inst);
  if (inst.is(Op::own_input_handle)) return select_own_input_handle(s, inst);
  return inst.is(Op::write_entry) ? write_entry(s, inst) : read_entry(s, inst);
}

void write_last_entry(Selection& s) {
  if (s.plan.is_vec4()) return vec4::write_last_entry(s);
  if (s.state.stage == gen::Stage::vertex || s.state.stage == gen::Stage::tess_evaluation) {
    write_vertex(s);
    if (s.state.stage == gen::Stage::tess_evaluation && s.has(isa::Erratum::evaluation_end))
      write_nothing_from_all_channels(s);
    return;
  }
  if (s.last_entry_write == s.emit.position()) return;
  // A zero is harmless in the first dword of a patch. A geometry shader gets here only if it hangs.
  const Operand first_dword = gen::imm_ud(1 << gen::UrbMessage::channel_mask_shift);
  s.emit.send({.parameters = {output_handle(s), first_dword, Operand(gen::imm_ud(0))},
               .memory = Memory::writes},
              [&](Channels) {
                return gen::UrbMessage{.components = 1, .channel_masks = true}.encode(s.target());
              });
}

}  // namespace genslc::backend
