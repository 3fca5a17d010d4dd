#include "backend/gen/select/emitter.h"

namespace genslc::backend {

// In instructions. Past this, a register is worth more than a move.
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

Operand Emitter::scalar(gen::Type type) {
  return {gen::grf(0, type).scalar(), program_.add_reg({.bytes = 4})};
}

Operand Emitter::per_channel(gen::Type type, bool in_eights) {
  const unsigned each = in_eights ? 8 : width();
  const Reg reg = register_for({0, each});
  program_.regs[reg].channels_each = each;
  for (unsigned first = each; first < simd(); first += each) register_for({first, each});
  return {gen::grf(0, type), reg};
}

Operand Emitter::per_channel_double() {
  const Reg reg = program_.add_reg({.bytes = 2 * register_bytes, .channels_each = 8});
  for (unsigned first = 8; first < simd(); first += 8)
    program_.add_reg({.bytes = 2 * register_bytes});
  return {gen::grf(0, gen::Type::df), reg};
}

Operand Emitter::block(unsigned registers, gen::Type type, bool per_half) {
  const auto bytes = static_cast<uint16_t>(registers * register_bytes);
  const Reg reg =
      program_.add_reg({.bytes = bytes, .channels_each = uint8_t(per_half ? width() : 0)});
  if (per_half && simd() > width()) program_.add_reg({.bytes = bytes});
  return {gen::grf(0, type), reg};
}

Reg Emitter::register_for(Channels channels) {
  return program_.add_reg({.bytes = uint16_t(4 * channels.count),
                           .masked = true,
                           .first_channel = uint8_t(channels.first)});
}

Operand Emitter::from_channel(Operand operand, unsigned channel) const {
  if (channel == 0 || operand.reg == Reg::none) return operand;
  if (const unsigned each = program_.regs[operand.reg].channels_each; each != 0) {
    operand.reg = Reg(to_index(operand.reg) + channel / each);
    channel %= each;
  }
  return operand.plus_bytes(operand.hw.region.element_of(channel) * size_of(operand.hw.type));
}

Emitted Emitter::alu_up_to(unsigned widest, Opcode opcode, Operand dst, Operand a, Operand b,
                           Operand c) {
  const uint32_t first = position();
  if (dst.is_scalar()) {
    // Even a lone word has to be strided as its source is.
    if (opcode == Opcode::f32to16) dst.hw = dst.hw.strided(2);
    append(gen::alu(opcode, 1, dst.hw, a.hw, b.hw, c.hw).unmasked(), dst, {a, b, c});
  } else {
    unsigned count = std::min(width(), widest);
    for (Reg reg : {dst.reg, a.reg, b.reg, c.reg}) {
      if (reg != Reg::none && program_.regs[reg].channels_each == 8) count = 8;
    }
    for (unsigned channel = 0; channel < simd(); channel += count)
      alu_for({channel, count}, opcode, dst, a, b, c);
  }
  return {program_, first};
}

Emitted Emitter::alu_for(Channels channels, Opcode opcode, Operand dst, Operand a, Operand b,
                         Operand c) {
  if (channels.first != 0) {
    for (Operand* operand : {&dst, &a, &b, &c}) *operand = from_channel(*operand, channels.first);
  }
  append(gen::alu(opcode, channels.count, dst.hw, a.hw, b.hw, c.hw).at_channel(channels.first), dst,
         {a, b, c});
  return {program_, position() - 1};
}

Emitted Emitter::unmasked(unsigned exec_size, Opcode opcode, Operand dst, Operand a, Operand b) {
  append(gen::alu(opcode, exec_size, dst.hw, a.hw, b.hw).unmasked(), dst, {a, b, {}});
  return {program_, position() - 1};
}

Emitted Emitter::marker(Role role, Opcode opcode, bool divergent) {
  copies_.clear();
  const Instr instr{.hw = gen::branch(opcode, simd()), .role = role, .divergent = divergent};
  program_.code.push_back(program_.make(instr, {}, {}));
  return {program_, position() - 1};
}

void Emitter::define(Operand operand) {
  for (unsigned channel = 0; channel < (operand.is_scalar() ? 1 : simd()); channel += width()) {
    const Reg reg = from_channel(operand, channel).reg;
    program_.code.push_back(program_.make({.role = Role::define}, {&reg, 1}, {}));
  }
}

void Emitter::append(const gen::Instruction& hw, Operand dst, std::array<Operand, 3> sources) {
  Instr instr{.hw = hw};
  std::array<Reg, 3> uses;
  unsigned use_count = 0;
  for (unsigned i = 0; i < sources.size(); ++i) {
    if (sources[i].reg == Reg::none) continue;
    instr.virtual_sources |= 1 << i;
    uses[use_count++] = sources[i].reg;
  }
  // The first write to a register starts at its first byte, and so has nothing to keep.
  const bool defines = dst.reg != Reg::none;
  instr.partial = defines && hw.dst.byte_offset() != 0;
  program_.code.push_back(
      program_.make(instr, {&dst.reg, defines ? 1U : 0U}, {uses.data(), use_count}));
}

bool Emitter::is_whole(Operand operand, Channels channels) const {
  return operand.reg != Reg::none && program_.regs[operand.reg].bytes == 4 * channels.count &&
         operand.hw == gen::grf(0, operand.hw.type) && size_of(operand.hw.type) == 4;
}

Reg Emitter::parameter(Operand operand, Channels channels, unsigned slot) {
  if (operand.is_null()) return register_for(channels);
  const Operand source = from_channel(operand, channels.first);
  if (is_whole(source, channels)) return source.reg;
  for (auto old = copies_.rbegin();
       old != copies_.rend() && old->position + copy_lifetime > position(); ++old) {
    if (old->slot == slot && old->source == source && old->first_channel == channels.first &&
        old->channel_count == channels.count) {
      return old->reg;
    }
  }
  // A raw move keeps the bits of a float; a narrow integer is widened by its sign.
  const bool is_raw = !source.hw.has_modifier() && size_of(source.hw.type) == 4;
  const gen::Type type = is_raw                     ? gen::Type::ud
                         : is_float(source.hw.type) ? gen::Type::f
                                                    : gen::Type::d;
  const Operand copy{gen::grf(0, type), register_for(channels)};
  append(gen::mov(channels.count, copy.hw, is_raw ? source.hw.as(type) : source.hw)
             .at_channel(channels.first),
         copy, {source});
  copies_.push_back({source, uint8_t(channels.first), uint8_t(channels.count), uint8_t(slot),
                     position(), copy.reg});
  return copy.reg;
}

void Emitter::send(const ChannelMessage& message, Channels channels, gen::Message descriptor) {
  RegList payload;
  if (message.header != Reg::none) payload.push_back(message.header);
  for (const Operand& operand : message.parameters) {
    payload.push_back(parameter(operand, channels, payload.size()));
    if (message.is_padded) payload.push_back(register_for(channels));
  }
  OperandList wanted;
  for (const Operand& result : message.results) {
    wanted.push_back(from_channel(result, channels.first));
    if (message.is_padded) wanted.push_back({});
  }
  RegList results;
  for (const Operand& part : wanted)
    results.push_back(is_whole(part, channels) ? part.reg : register_for(channels));
  Instr& instr = send_registers(descriptor, channels, payload, results, message.memory,
                                message.descriptor_offset);
  if (message.is_padded) instr.hw.exec_size = 16;
  if (message.predicate)
    instr.hw = instr.hw.predicated(message.predicate->word, message.predicate->inverted);

  RegList unread;
  for (size_t i = 0; i < results.size(); ++i) {
    if (wanted[i].is_null()) unread.push_back(results[i]);
  }
  if (!unread.empty())
    program_.code.push_back(
        program_.make({.role = Role::release}, {}, {unread.data(), unread.size()}));

  for (size_t i = 0; i < results.size(); ++i) {
    const Operand part = wanted[i].as(gen::Type::ud);
    if (part.reg == Reg::none || part.reg == results[i]) continue;
    const Operand received{gen::grf(0, gen::Type::ud), results[i]};
    append(gen::mov(channels.count, part.hw, received.hw).at_channel(channels.first), part,
           {received});
  }
}

Instr& Emitter::send_registers(gen::Message message, std::optional<Channels> channels,
                               const RegList& payload, const RegList& results, Memory memory,
                               Operand descriptor_offset) {
  gen::Instruction hw = gen::send(channels ? channels->count : 8, message, {}, {});
  hw.opcode = Opcode::send;  // Not all that goes to the render cache must wait for earlier pixels.
  hw = channels ? hw.at_channel(channels->first) : hw.unmasked();
  RegList uses = payload;
  if (!descriptor_offset.is_null()) {
    hw.descriptor_in_register = true;
    hw.src[2] = descriptor_offset.hw.as(gen::Type::ud);
    uses.push_back(descriptor_offset.reg);
  }
  const Instr instr{.hw = hw, .memory = memory, .leading_uses = message.has_header()};
  return program_.code.emplace_back(
      program_.make(instr, {results.data(), results.size()}, {uses.data(), uses.size()}));
}

}  // namespace genslc::backend
