// URB messages with a header, and a register for each slot of two entries.

#include <utility>

#include "backend/gen/vec4/vec4.h"

namespace genslc::backend::vec4 {
namespace {

using gen::Type;
using isa::Encoding;
using isa::Feature;
using Message = gen::BlockUrbMessage;

constexpr Channels both_vertices{0, 8};
constexpr unsigned all_dwords = 0xF;

Operand mask_field(unsigned dwords) {
  return gen::imm_ud((dwords | dwords << 4) << Message::header_mask_shift);
}

class Header {
 public:
  // A copy of r0 has the handles of the thread's own entries, and the id that frees it at its end.
  Header(Selection& s, Operand start) : s_(s), operand_(s.emit.block(1)) {
    s.emit.unmasked(8, Opcode::mov, operand_, start);
  }

  Header& set(unsigned dword, Operand value) {
    s_.emit
        .mov(operand_.element(dword), as_unsigned(value.is_immediate() ? value : value.element(0)))
        .partial();
    return *this;
  }
  // Fills two dwords, from a value's first channel for each vertex.
  Header& set_both(unsigned dword, Operand value, unsigned shift = 0) {
    const Operand place = operand_.plus_bytes(4 * dword);
    if (!value.is_scalar() && !value.is_immediate()) value = value.strided(4);
    if (shift == 0)
      s_.emit.unmasked(2, Opcode::mov, place, as_unsigned(value)).partial();
    else
      s_.emit.unmasked(2, Opcode::shr, place, as_unsigned(value), gen::imm_ud(shift)).partial();
    return *this;
  }
  Header& enable_all_dwords() {
    const Operand masks = operand_.element(Message::header_mask_dword);
    s_.emit.alu(Opcode::or_, masks, s_.payload.header().element(Message::header_mask_dword),
                mask_field(all_dwords));
    return *this;
  }

  Operand operand() const { return operand_; }

 private:
  Selection& s_;
  Operand operand_;
};

// Each move has a component of its own, and goes if its source can be computed there.
Reg fill_slot(Selection& s, Inst write, unsigned first_operand) {
  const Operand slot = s.emit.per_channel(Type::ud);
  bool is_begun = false;
  for (unsigned c = 0; c < 4 && first_operand + c < write.operand_count(); ++c) {
    const Inst value = write.operand(first_operand + c);
    if (value.is(Op::undef)) continue;
    Operand source = s.values.read(value, immediate | sign_modifiers);
    const bool is_plain =
        size_of(source.hw.type) == 4 && (source.is_immediate() || source.is_scalar());
    if (!is_plain && !source.hw.has_modifier())
      source = {gen::grf(0, Type::ud), s.emit.parameter(source, both_vertices, 0)};
    if (!source.hw.has_modifier()) source = source.as(Type::ud);
    Instr& move = s.emit.mov(slot.as(source.hw.type), source).instrs()[0];
    move.hw = move.hw.in_align16(1 << c);
    move.partial = std::exchange(is_begun, true);
  }
  return slot.reg;
}

// The scalars follow a handle and one more operand. The header is made last, to keep its life
// short.
void send_slots(Selection& s, Inst write, Message kind, auto&& make_header,
                const RegList& results = {}) {
  kind.registers = (write.operand_count() - 2 + 3) / 4;
  if (!kind.one_slot && !s.has(Encoding::implied_move)) kind.registers += kind.registers % 2;
  RegList payload = {Reg::none};
  for (unsigned i = 0; i < kind.registers; ++i) payload.push_back(fill_slot(s, write, 2 + 4 * i));
  payload[0] = make_header().reg;
  s.emit.send_registers(kind.encode(s.target()), both_vertices, payload, results, Memory::writes);
  s.last_entry_write = s.emit.position();
}

// With no offset of its own, one header serves many messages.
Operand header_for_slot(Selection& s, Inst access, unsigned dwords) {
  const Inst handle = access.operand(0), further = access.operand(1);
  const auto make = [&] {
    const Operand handles = s.values.read(handle, plain);
    const Operand offsets = further.is_literal() ? Operand() : s.values.read(further, plain);
    Header header(s, mask_field(dwords));
    header.set_both(Message::header_handle_dword, handles);
    if (!offsets.is_null()) header.set_both(Message::header_offset_dword, offsets);
    return header.operand();
  };
  return s.values.memo({MemoKey::Kind::entry_header, dwords,
                        further.is_literal() ? ~0U : to_index(further.value()), handle},
                       make);
}

Message slot_message(Inst access) {
  const Inst further = access.operand(1);
  return {.write = access.is(Op::write_entry),
          .one_slot = true,
          .offset = uint16_t(access.index() + (further.is_literal() ? further.bits() : 0)),
          .registers = 1,
          .header_offsets = !further.is_literal()};
}

void read_slot(Selection& s, Inst read) {
  const Operand header = header_for_slot(s, read, all_dwords);
  const Operand slot = s.emit.per_channel(Type::ud);
  s.emit.send_registers(slot_message(read).encode(s.target()), both_vertices, {header.reg},
                        {slot.reg}, read.is(Op::reread_entry) ? Memory::reads : Memory::none);
  OperandList components;
  for (unsigned c = 0; c < 4; ++c)
    components.push_back((s.treatment(read).components >> c & 1) != 0
                             ? take_component(s, slot, c, Type::d)
                             : Operand());
  s.values.set_components(read, components);
}

void write_slot(Selection& s, Inst write) {
  send_slots(s, write, slot_message(write), [&] {
    return header_for_slot(s, write, write.detail() != 0 ? write.detail() : all_dwords);
  });
}

bool is_last_write(Inst write) {
  const ir::Code& code = write.code();
  for (Value at = next(write); at < code.end_value(); at = next(at)) {
    if (code[at].is(Op::write_entry)) return false;
  }
  return true;
}

void write_pairs(Selection& s, Inst write) {
  if (s.has(Feature::message_registers)) {
    const Message kind{.offset = uint16_t(write.index() / 2), .complete = is_last_write(write)};
    return send_slots(s, write, kind, [&] { return s.payload.header(); });
  }
  const Inst further = write.operand(1);
  const Message kind{
      .offset = uint16_t((write.index() + (further.is_literal() ? further.bits() : 0)) / 2),
      .header_offsets = !further.is_literal()};
  const auto make = [&] {
    const Operand slots = kind.header_offsets ? s.values.read(further, plain) : Operand();
    Header header(s, s.payload.header());
    header.enable_all_dwords();
    if (kind.header_offsets) header.set_both(Message::header_offset_dword, slots, 1);
    return header.operand();
  };
  send_slots(s, write, kind, [&] {
    return s.values.memo(
        {MemoKey::Kind::entry_header, 0, kind.header_offsets ? to_index(further.value()) : ~0U},
        make);
  });
}

void send_header(Selection& s, const Message& kind, Operand header) {
  s.emit.send_registers(kind.encode(s.target()), both_vertices, {header.reg}, {}, Memory::writes);
}

void write_count(Selection& s, Operand count) {
  const Operand header = Header(s, s.payload.header()).operand();
  const Operand words = header.plus_bytes(4 * Message::header_count_dword).as(Type::uw);
  const Operand source = count.is_immediate()
                             ? gen::imm_uw(count.hw.value)
                             : count.as(Type::uw).strided(count.is_scalar() ? 0 : 8);
  s.emit.unmasked(2, Opcode::mov, words, source);
  send_header(s, {}, header);
  s.last_entry_write = s.emit.position();
}

void release_entries(Selection& s, Inst release) {
  Header header(s, gen::imm_ud(0));
  for (unsigned i = 0; i < release.operand_count(); ++i)
    header.set(Message::header_handle_dword + i, s.values.read(release.operand(i), plain));
  const auto arrangement = release.operand_count() == 2 ? Message::Arrangement::interleaved
                                                        : Message::Arrangement::one_entry;
  const Message kind{
      .write = false, .arrangement = arrangement, .one_slot = true, .complete = true};
  s.emit.send_registers(kind.encode(s.target()), std::nullopt, {header.operand().reg}, {},
                        Memory::writes);
}

void first_entry(Selection& s, Inst inst) {
  const Operand primitives = s.values.read(inst.operand(0), immediate);
  const Operand header = Header(s, s.payload.header())
                             .set(0, gen::imm_ud(0))
                             .set(gen::GeometrySync::header_primitives_dword, primitives)
                             .operand();
  const Operand answer = s.emit.block(1, Type::d);
  s.emit.send_registers(gen::GeometrySync{}.encode(s.target()), std::nullopt, {header.reg},
                        {answer.reg}, Memory::writes);
  s.values.set(inst, answer.element(0));
}

// A thread always holds one entry more than it has filled, and gives that back unused.
void fill_entry(Selection& s, Inst inst) {
  const Operand handle = s.values.read(inst.operand(0), immediate);
  const Operand flags = s.values.read(inst.operand(1), immediate);
  const bool is_used = inst.operand_count() > 2;
  const Message kind{.offset = uint16_t(inst.index() / 2),
                     .complete = inst.detail() != 0,
                     .used = is_used,
                     .allocate = is_used && inst.detail() != 0};
  const Operand next = kind.allocate ? s.emit.block(1, Type::d).element(0) : handle;
  send_slots(
      s, inst, kind,
      [&] {
        return Header(s, s.payload.header())
            .set(Message::header_handle_dword, handle)
            .set(Message::header_count_dword, flags)
            .operand();
      },
      kind.allocate ? RegList{next.reg} : RegList{});
  s.values.set(inst, next);
}

}  // namespace

void select_entry(Selection& s, Inst inst) {
  switch (inst.op()) {
    case Op::release_entries: return release_entries(s, inst);
    case Op::first_entry: return first_entry(s, inst);
    case Op::fill_entry: return fill_entry(s, inst);
    case Op::write_entry:
      if (s.state.stage == gen::Stage::tess_control) return write_slot(s, inst);
      if (inst.operand_count() > 2) return write_pairs(s, inst);
      return write_count(s, s.values.read(inst.operand(1), immediate));
    default: return read_slot(s, inst);
  }
}

// Other stages get past the first test only if they hang.
void write_last_entry(Selection& s) {
  if (s.last_entry_write == s.emit.position()) return;
  if (s.state.stage != gen::Stage::tess_control)
    return send_header(s, {.complete = s.has(Feature::message_registers)}, s.payload.header());
  // A zero is harmless in the first dword of a patch.
  const Operand patch = s.payload.header().element(gen::thread_header::patch_handle_dword);
  const Operand header =
      Header(s, mask_field(1)).set_both(Message::header_handle_dword, patch).operand();
  const Reg zero = s.emit.parameter(gen::imm_ud(0), both_vertices, 1);
  s.emit.send_registers(Message{.one_slot = true, .registers = 1}.encode(s.target()), both_vertices,
                        {header.reg, zero}, {}, Memory::writes);
}

}  // namespace genslc::backend::vec4
