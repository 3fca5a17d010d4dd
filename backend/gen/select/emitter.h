// Appends instructions to a Program at its SIMD width, split into as many as the hardware needs.

#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>

#include "backend/gen/program.h"

namespace genslc::backend {

// A region of a virtual register, or else an immediate or an architecture register.
struct Operand {
  gen::Operand hw;
  Reg reg = Reg::none;

  Operand() = default;
  Operand(gen::Operand hardware, Reg virtual_register = Reg::none)
      : hw(hardware), reg(virtual_register) {}

  bool is_null() const { return reg == Reg::none && hw.is_null(); }
  bool is_immediate() const { return hw.is_immediate(); }
  bool is_scalar() const { return hw.region.is_scalar(); }
  Operand as(gen::Type type) const { return {hw.as(type), reg}; }
  Operand with(gen::Region region) const { return {hw.with(region), reg}; }
  Operand element(unsigned index) const { return {hw.element(index), reg}; }
  Operand strided(unsigned stride) const { return {hw.strided(stride), reg}; }
  Operand plus_bytes(unsigned bytes) const { return {hw.plus_bytes(bytes), reg}; }
  // The byte or word at `index` of each channel's dword.
  Operand part(gen::Type type, unsigned index) const {
    const gen::Operand first = hw.as(type).plus_bytes(index * size_of(type));
    return {first.strided(is_scalar() ? 0 : 4 / size_of(type)), reg};
  }
  Operand operator-() const { return {-hw, reg}; }
  bool operator==(const Operand&) const = default;
};

// A flag word, and whether its set bits mean false.
struct Flag {
  uint8_t word = 0;
  bool inverted = false;

  Flag operator!() const { return {word, !inverted}; }
};

// The instructions that one call emitted, for adding to.
class Emitted {
 public:
  Emitted() = default;
  Emitted(Program& program, uint32_t first)
      : program_(&program), first_(first), end_(program.code.size()) {}

  uint32_t first() const { return first_; }
  std::span<Instr> instrs() const {
    return program_ == nullptr ? std::span<Instr>()
                               : std::span(program_->code).subspan(first_, end_ - first_);
  }

  Emitted saturate(bool wanted = true) const;
  Emitted predicate(Flag flag, gen::Predicate how = gen::Predicate::normal) const;
  Emitted condition(gen::Condition condition, unsigned flag_word = 0) const;
  Emitted function(gen::MathFunction function) const;
  Emitted partial() const;

 private:
  Program* program_ = nullptr;
  uint32_t first_ = 0;
  uint32_t end_ = 0;
};

using RegList = boost::container::static_vector<Reg, 16>;
using OperandList = boost::container::static_vector<Operand, 12>;

// The channels that one instruction or message covers.
struct Channels {
  unsigned first;
  unsigned count;
};

// A message with a parameter, and a result, for each channel. A null operand is undefined or
// unused.
struct ChannelMessage {
  unsigned widest = 16;
  bool is_padded = false;  // Eight channels, in the lower half of a SIMD16 message.
  Reg header = Reg::none;
  OperandList parameters;
  OperandList results;
  Memory memory = Memory::none;
  std::optional<Flag> predicate;
  Operand descriptor_offset;  // A scalar, for an element of an array of resources.
};

class Emitter {
 public:
  explicit Emitter(Program& program) : program_(program) {}

  unsigned simd() const { return program_.simd; }
  // No dword instruction is wider than SIMD16.
  unsigned width() const { return std::min(simd(), 16U); }
  uint32_t position() const { return program_.code.size(); }

  Operand scalar(gen::Type type);
  // With `in_eights`, only for alu() and for SIMD8 messages.
  Operand per_channel(gen::Type type, bool in_eights = false);
  // Eight bytes for each channel, eight channels to a pair of registers. It is written only once.
  Operand per_channel_double();
  // Whole registers that are written with NoMask; one such for each half of SIMD32 if `per_half`.
  Operand block(unsigned registers, gen::Type type = gen::Type::ud, bool per_half = false);
  static Operand discard(gen::Type type, bool scalar) {
    return gen::null(type).strided(scalar ? 0 : 1);
  }

  // Once with NoMask if the destination is a scalar, and otherwise for all the channels.
  Emitted alu(Opcode opcode, Operand dst, Operand a, Operand b = {}, Operand c = {}) {
    return alu_up_to(16, opcode, dst, a, b, c);
  }
  Emitted alu_up_to(unsigned widest, Opcode opcode, Operand dst, Operand a, Operand b = {},
                    Operand c = {});
  Emitted mov(Operand dst, Operand source) { return alu(Opcode::mov, dst, source); }
  // One instruction for some of the channels, and one that ignores them.
  Emitted alu_for(Channels channels, Opcode opcode, Operand dst, Operand a, Operand b = {},
                  Operand c = {});
  Emitted unmasked(unsigned exec_size, Opcode opcode, Operand dst, Operand a, Operand b = {});
  Emitted marker(Role role, Opcode opcode = Opcode::nop, bool divergent = false);
  void define(Operand operand);

  // The operand as seen by an instruction whose first channel is this one.
  Operand from_channel(Operand operand, unsigned channel) const;

  // `describe` gives the gen::Message for a group of Channels.
  void send(const ChannelMessage& message, auto&& describe) {
    const unsigned count = std::min(width(), message.widest);
    for (unsigned first = 0; first < simd(); first += count)
      send(message, {first, count}, describe(Channels{first, count}));
  }
  void send(const ChannelMessage& message, Channels channels, gen::Message descriptor);
  // The payload is whole registers. Without channels, the message is sent with NoMask.
  Instr& send_registers(gen::Message message, std::optional<Channels> channels,
                        const RegList& payload, const RegList& results, Memory memory,
                        Operand descriptor_offset = {});
  // A register with the operand's value for just these channels: its own if it has that form.
  // A recent copy for the same `slot` of a payload is used again.
  Reg parameter(Operand operand, Channels channels, unsigned slot);

 private:
  Reg register_for(Channels channels);
  bool is_whole(Operand operand, Channels channels) const;
  void append(const gen::Instruction& hw, Operand dst, std::array<Operand, 3> sources);

  struct Copy {
    Operand source;
    uint8_t first_channel, channel_count, slot;
    uint32_t position;
    Reg reg;
  };

  Program& program_;
  std::vector<Copy> copies_;  // Since the last branch.
};

}  // namespace genslc::backend
