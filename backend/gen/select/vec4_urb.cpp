// The URB accesses of a vec4 thread. Each has a header, and then a register for each slot, which
// holds that slot of both vertices.

#include <utility>

#include "backend/gen/select/vec4.h"

namespace genslc::backend::vec4 {
namespace {

using gen::Type;
using isa::Encoding;
using isa::Feature;
using Message = gen::BlockUrbMessage;

constexpr Lanes both_vertices{0, vec4_lanes};
constexpr unsigned all_dwords = 0xF;

Operand mask_field(unsigned dwords) {
  return gen::imm_ud((dwords | dwords << 4) << Message::header_mask_shift);
}

class Header {
 public:
  // A copy of r0 has the handles of the thread's own URB entries, and the thread's id.
  Header(Selection& s, Operand start) : s_(s), operand_(s.emit.block(1)) {
    s.emit.fill(Opcode::mov, operand_, start);
  }

  Header& set(unsigned dword, Operand value) {
    s_.emit
        .mov(operand_.element(dword), as_unsigned(value.is_immediate() ? value : value.element(0)))
        .partial();
    return *this;
  }
  // Fills two dwords, from a value's first lane for each vertex.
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

// Each move writes one component. The packer removes it if its source can be computed there.
Reg fill_slot(Selection& s, Inst write, unsigned first_operand) {
  const Operand slot = s.emit.per_lane(Type::ud);
  bool is_begun = false;
  for (unsigned c = 0; c < 4 && first_operand + c < write.operand_count(); ++c) {
    const Inst value = write.operand(first_operand + c);
    if (value.is(Op::undef)) continue;
    Operand source = s.values.read(value, immediate | sign_modifiers);
    const bool is_plain =
        size_of(source.hw.type) == 4 && (source.is_immediate() || source.is_scalar());
    if (!is_plain && !source.hw.has_modifier())
      source = whole(s.emit.parameter(source, both_vertices, 0), Type::ud);
    if (!source.hw.has_modifier()) source = source.as(Type::ud);
    Instr& move = s.emit.mov(slot.as(source.hw.type), source).instrs()[0];
    move.hw = move.hw.in_align16(1 << c);
    move.partial = std::exchange(is_begun, true);
  }
  return slot.reg;
}

// The values to write are the operands from the third on. The header is made last, to keep its live
// range short.
void send_slots(Selection& s, Inst write, Vec4UrbAccess kind, auto&& make_header,
                const RegList& results = {}) {
  kind.write = true;
  unsigned registers = (write.operand_count() - 2 + 3) / 4;
  if (!kind.one_slot && !s.has(Encoding::implied_move)) registers += registers % 2;
  RegList payload = {Reg::none};
  for (unsigned i = 0; i < registers; ++i) payload.push_back(fill_slot(s, write, 2 + 4 * i));
  payload[0] = make_header().reg;
  s.emit.send({kind, both_vertices, 1, payload, results, MemoryOrder::writes});
  s.last_urb_write = s.emit.position();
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
  return s.values.memo({MemoKey::Kind::urb_header, dwords,
                        further.is_literal() ? ~0U : to_index(further.value()), handle},
                       make);
}

Vec4UrbAccess slot_access(Inst access) {
  const Inst further = access.operand(1);
  return {.offset = uint16_t(access.index() + (further.is_literal() ? further.bits() : 0)),
          .one_slot = true,
          .has_offsets = !further.is_literal()};
}

void read_slot(Selection& s, Inst read) {
  const Operand header = header_for_slot(s, read, all_dwords);
  const Operand slot = s.emit.per_lane(Type::ud);
  s.emit.send({slot_access(read),
               both_vertices,
               1,
               {header.reg},
               {slot.reg},
               read.is(Op::reread_entry) ? MemoryOrder::reads : MemoryOrder::none});
  OperandList components;
  for (unsigned c = 0; c < 4; ++c)
    components.push_back((s.form_of(read).components >> c & 1) != 0
                             ? take_component(s, slot, c, Type::d)
                             : Operand());
  s.values.set_components(read, components);
}

void write_slot(Selection& s, Inst write) {
  send_slots(s, write, slot_access(write), [&] {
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
    const Vec4UrbAccess kind{.offset = uint16_t(write.index() / 2),
                             .complete = is_last_write(write)};
    return send_slots(s, write, kind, [&] { return s.payload.header(); });
  }
  const Inst further = write.operand(1);
  const Vec4UrbAccess kind{
      .offset = uint16_t((write.index() + (further.is_literal() ? further.bits() : 0)) / 2),
      .has_offsets = !further.is_literal()};
  const auto make = [&] {
    const Operand slots = kind.has_offsets ? s.values.read(further, plain) : Operand();
    Header header(s, s.payload.header());
    header.enable_all_dwords();
    if (kind.has_offsets) header.set_both(Message::header_offset_dword, slots, 1);
    return header.operand();
  };
  send_slots(s, write, kind, [&] {
    return s.values.memo(
        {MemoKey::Kind::urb_header, 0, kind.has_offsets ? to_index(further.value()) : ~0U}, make);
  });
}

// A write of no slots.
void send_header(Selection& s, Operand header, bool complete = false) {
  s.emit.send({Vec4UrbAccess{.write = true, .complete = complete},
               both_vertices,
               1,
               {header.reg},
               {},
               MemoryOrder::writes});
}

void write_count(Selection& s, Operand count) {
  const Operand header = Header(s, s.payload.header()).operand();
  const Operand words = header.plus_bytes(4 * Message::header_count_dword).as(Type::uw);
  const Operand source = count.is_immediate()
                             ? gen::imm_uw(count.hw.value)
                             : count.as(Type::uw).strided(count.is_scalar() ? 0 : 8);
  s.emit.unmasked(2, Opcode::mov, words, source);
  send_header(s, header);
  s.last_urb_write = s.emit.position();
}

void release_entries(Selection& s, Inst release) {
  Header header(s, gen::imm_ud(0));
  for (unsigned i = 0; i < release.operand_count(); ++i)
    header.set(Message::header_handle_dword + i, s.values.read(release.operand(i), plain));
  const Vec4UrbAccess kind{
      .one_slot = true, .one_entry = release.operand_count() != 2, .complete = true};
  s.emit.send({kind, std::nullopt, 1, {header.operand().reg}, {}, MemoryOrder::writes});
}

void first_entry(Selection& s, Inst inst) {
  const Operand primitives = s.values.read(inst.operand(0), immediate);
  const Operand header = Header(s, s.payload.header())
                             .set(0, gen::imm_ud(0))
                             .set(gen::GeometrySync::header_primitives_dword, primitives)
                             .operand();
  const Operand response = s.emit.block(1, Type::d);
  s.emit.send(
      {UrbAllocation{}, std::nullopt, 1, {header.reg}, {response.reg}, MemoryOrder::writes});
  s.values.set(inst, response.element(0));
}

// A thread always holds one more URB entry than it has filled, and finally returns that one unused.
void fill_entry(Selection& s, Inst inst) {
  const Operand handle = s.values.read(inst.operand(0), immediate);
  const Operand flags = s.values.read(inst.operand(1), immediate);
  const bool is_used = inst.operand_count() > 2;
  const Vec4UrbAccess kind{
      .offset = uint16_t(inst.index() / 2), .complete = inst.detail() != 0, .unused = !is_used};
  const bool allocates = is_used && kind.complete;
  const Operand next = allocates ? s.emit.block(1, Type::d).element(0) : handle;
  send_slots(
      s, inst, kind,
      [&] {
        return Header(s, s.payload.header())
            .set(Message::header_handle_dword, handle)
            .set(Message::header_count_dword, flags)
            .operand();
      },
      allocates ? RegList{next.reg} : RegList{});
  s.values.set(inst, next);
}

}  // namespace

void select_urb_access(Selection& s, Inst inst) {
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

// Only a control shader, or one that never ends, can lack a last write of its own.
void end_with_urb_write(Selection& s) {
  if (s.last_urb_write == s.emit.position()) return;
  if (s.state.stage != gen::Stage::tess_control)
    return send_header(s, s.payload.header(), s.has(Feature::message_registers));
  // A zero is harmless in the first dword of a patch.
  const Operand patch = s.payload.header().element(gen::thread_header::patch_handle_dword);
  const Operand header =
      Header(s, mask_field(1)).set_both(Message::header_handle_dword, patch).operand();
  const Reg zero = s.emit.parameter(gen::imm_ud(0), both_vertices, 1);
  s.emit.send({Vec4UrbAccess{.write = true, .one_slot = true},
               both_vertices,
               1,
               {header.reg, zero},
               {},
               MemoryOrder::writes});
}

}  // namespace genslc::backend::vec4
