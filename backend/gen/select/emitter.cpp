#include "backend/gen/select/emitter.h"

namespace genslc::backend {

// In instructions. Keeping a copy for longer would cost more than making it again.
constexpr uint32_t copy_lifetime = 96;

Emitted Emitted::saturate(bool wanted) const {
  for (Instr& instr : instrs()) instr.hw.saturate = wanted;
  return *this;
}

Emitted Emitted::predicate(Flag flag, gen::Predicate how) const {
  for (Instr& instr : instrs()) instr.hw = instr.hw.predicated(flag.word, flag.inverted, how);
  return *this;
}

Emitted Emitted::condition(gen::Condition condition, unsigned flag_word) const {
  for (Instr& instr : instrs()) instr.hw = instr.hw.with_condition(condition, flag_word);
  return *this;
}

Emitted Emitted::function(gen::MathFunction function) const {
  for (Instr& instr : instrs()) instr.hw.function = function;
  return *this;
}

Emitted Emitted::partial() const {
  for (Instr& instr : instrs()) instr.partial = true;
  return *this;
}

Reg Emitter::add_reg(RegInfo info, unsigned lanes_each) {
  lanes_each_.push_back(lanes_each);
  return program_.add_reg(info);
}

Operand Emitter::scalar(gen::Type type) {
  return whole(add_reg({RegInfo::scalar_bytes}), type).element(0);
}

Operand Emitter::per_lane(gen::Type type, bool in_narrow_pieces) {
  const unsigned each = in_narrow_pieces ? narrowest() : width();
  const Reg reg = register_for({0, each}, each);
  for (unsigned first = each; first < simd(); first += each) register_for({first, each});
  return whole(reg, type);
}

Operand Emitter::per_lane_double() {
  const RegInfo pair{uint16_t(2 * register_bytes())};
  const Reg reg = add_reg(pair, narrowest());
  for (unsigned first = narrowest(); first < simd(); first += narrowest()) add_reg(pair);
  return whole(reg, gen::Type::df);
}

Operand Emitter::block(unsigned registers, gen::Type type, bool per_piece) {
  const RegInfo info{uint16_t(registers * register_bytes())};
  const Reg reg = add_reg(info, per_piece ? width() : 0);
  if (per_piece && simd() > width()) add_reg(info);
  return whole(reg, type);
}

Reg Emitter::register_for(Lanes lanes, unsigned lanes_each) {
  return add_reg({uint16_t(4 * lanes.count), true, uint8_t(lanes.first)}, lanes_each);
}

Operand Emitter::from_lane(Operand operand, unsigned lane) const {
  if (lane == 0 || operand.reg == Reg::none) return operand;
  if (const unsigned each = lanes_each(operand.reg); each != 0) {
    operand.reg = Reg(to_index(operand.reg) + lane / each);
    lane %= each;
  }
  return operand.plus_bytes(operand.hw.region.element_of(lane) * size_of(operand.hw.type));
}

Emitted Emitter::alu_up_to(unsigned widest, Opcode opcode, const Operand& dst, const Operand& a,
                           const Operand& b, const Operand& c) {
  const uint32_t first = position();
  if (dst.is_scalar()) {
    // Even a single word must have the stride of its source.
    append(opcode, {0, 1}, opcode == Opcode::f32to16 ? dst.strided(2) : dst, a, b, c).hw.no_mask =
        true;
  } else {
    unsigned count = std::min(width(), widest);
    for (Reg reg : {dst.reg, a.reg, b.reg, c.reg}) {
      if (count > narrowest() && lanes_each(reg) == narrowest()) count = narrowest();
    }
    for (unsigned lane = 0; lane < simd(); lane += count)
      alu_for({lane, count}, opcode, dst, a, b, c);
  }
  return {program_, first};
}

Emitted Emitter::alu_for(Lanes lanes, Opcode opcode, const Operand& dst, const Operand& a,
                         const Operand& b, const Operand& c) {
  const auto piece = [&](const Operand& operand) { return from_lane(operand, lanes.first); };
  if (lanes.first == 0)
    append(opcode, lanes, dst, a, b, c);
  else
    append(opcode, lanes, piece(dst), piece(a), piece(b), piece(c));
  return {program_, position() - 1};
}

Emitted Emitter::unmasked(unsigned exec_size, Opcode opcode, Operand dst, Operand a, Operand b) {
  append(opcode, {0, exec_size}, dst, a, b).hw.no_mask = true;
  return {program_, position() - 1};
}

Emitted Emitter::marker(Role role, Opcode opcode, bool divergent) {
  copies_.clear();
  const Instr instr{.hw = gen::branch(opcode, simd()), .role = role, .divergent = divergent};
  program_.code.push_back(program_.make(instr, {}, {}));
  return {program_, position() - 1};
}

void Emitter::define(Operand operand) {
  for (unsigned lane = 0; lane < (operand.is_scalar() ? 1 : simd()); lane += width()) {
    const Reg reg = from_lane(operand, lane).reg;
    program_.code.push_back(program_.make({.role = Role::define}, {&reg, 1}, {}));
  }
}

// The first write to a register starts at its first byte, so any other must keep what is there.
Instr& Emitter::append(Opcode opcode, Lanes lanes, const Operand& dst, const Operand& a,
                       const Operand& b, const Operand& c) {
  Instr& instr = program_.code.emplace_back();
  instr.hw.opcode = opcode;
  instr.hw.exec_size = lanes.count;
  instr.hw.channel_offset = lanes.first;
  instr.partial = dst.reg != Reg::none && dst.hw.byte_offset() != 0;
  program_.set_operands(instr, dst, a, b, c);
  return instr;
}

bool Emitter::is_whole(Operand operand, Lanes lanes) const {
  return operand.reg != Reg::none && program_.regs[operand.reg].bytes == 4 * lanes.count &&
         operand.hw == from_start(operand.hw.type) && size_of(operand.hw.type) == 4;
}

Reg Emitter::parameter(Operand operand, Lanes lanes, unsigned slot) {
  if (operand.is_null()) return register_for(lanes);
  const Operand source = from_lane(operand, lanes.first);
  if (is_whole(source, lanes)) return source.reg;
  for (auto old = copies_.rbegin();
       old != copies_.rend() && old->position + copy_lifetime > position(); ++old) {
    if (old->slot == slot && old->source == source && old->first_lane == lanes.first &&
        old->lane_count == lanes.count) {
      return old->reg;
    }
  }
  // A raw move keeps the bits of a float. A narrow integer is extended as its type says.
  const bool is_raw = !source.hw.has_modifier() && size_of(source.hw.type) == 4;
  const gen::Type type = is_raw                     ? gen::Type::ud
                         : is_float(source.hw.type) ? gen::Type::f
                                                    : gen::Type::d;
  const Operand copy = whole(register_for(lanes), type);
  append(Opcode::mov, lanes, copy, is_raw ? source.as(type) : source);
  copies_.push_back(
      {source, uint8_t(lanes.first), uint8_t(lanes.count), uint8_t(slot), position(), copy.reg});
  return copy.reg;
}

void Emitter::send_lanes(const LaneSend& send) {
  const unsigned count = send.widest == 0 ? width() : std::min(width(), send.widest);
  for (unsigned first = 0; first < simd(); first += count) send_piece(send, {first, count});
}

void Emitter::send_piece(const LaneSend& given, Lanes lanes) {
  Send piece{.access = given.access,
             .lanes = Lanes{lanes.first, given.is_padded ? 2 * lanes.count : lanes.count},
             .header_uses = given.header != Reg::none || given.has_handles,
             .order = given.order,
             .descriptor_offset = given.descriptor_offset};
  RegList &payload = piece.payload, &results = piece.results;
  if (given.header != Reg::none) payload.push_back(given.header);
  if (!given.wide_addresses.is_null())
    payload.push_back(from_lane(given.wide_addresses, lanes.first).reg);
  for (const Operand& operand : given.parameters) {
    payload.push_back(parameter(operand, lanes, payload.size()));
    if (given.is_padded) payload.push_back(register_for(lanes));
  }
  OperandList wanted;
  for (const Operand& result : given.results) {
    wanted.push_back(from_lane(result, lanes.first));
    if (given.is_padded) wanted.emplace_back();
  }
  for (const Operand& part : wanted)
    results.push_back(is_whole(part, lanes) ? part.reg : register_for(lanes));
  Instr& instr = send(piece);
  if (given.predicate)
    instr.hw = instr.hw.predicated(given.predicate->word, given.predicate->inverted);

  RegList unread;
  for (size_t i = 0; i < results.size(); ++i) {
    if (wanted[i].is_null()) unread.push_back(results[i]);
  }
  if (!unread.empty())
    program_.code.push_back(
        program_.make({.role = Role::release}, {}, {unread.data(), unread.size()}));

  for (size_t i = 0; i < results.size(); ++i) {
    if (wanted[i].reg == Reg::none || wanted[i].reg == results[i]) continue;
    append(Opcode::mov, lanes, wanted[i].as(gen::Type::ud), whole(results[i]));
  }
}

Instr& Emitter::send(const Send& send) {
  Instr instr{.hw = send.lanes ? masked(Opcode::send, send.lanes->count, send.lanes->first)
                               : backend::unmasked(Opcode::send, narrowest()),
              .order = send.order,
              .header_uses = send.header_uses,
              .access = program_.add_access(send.access)};
  RegList uses = send.payload;
  if (!send.descriptor_offset.is_null()) {
    instr.hw.src[2] = send.descriptor_offset.hw.as(gen::Type::ud);
    instr.virtual_sources = 0b100;
    uses.push_back(send.descriptor_offset.reg);
  }
  return program_.code.emplace_back(
      program_.make(instr, {send.results.data(), send.results.size()}, {uses.data(), uses.size()}));
}

}  // namespace genslc::backend
