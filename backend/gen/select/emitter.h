// Appends instructions to a Program at its SIMD width, each split into as many as the hardware
// needs.

#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// A flag word, and whether its set bits mean false.
struct Flag {
  uint8_t word = 0;
  bool inverted = false;

  Flag operator!() const { return {word, !inverted}; }
};

// The instructions that one call emitted, so that the caller can add modifiers to them all.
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

// The lanes that one instruction covers.
struct Lanes {
  unsigned first;
  unsigned count;
};

// One send, whose payload and results are whole virtual registers.
struct Send {
  Access access;
  std::optional<Lanes> lanes;  // Without any, it is sent with NoMask.
  uint8_t header_uses = 0;     // How many of the payload's registers are its header.
  RegList payload;
  RegList results;
  MemoryOrder order = MemoryOrder::none;
  Operand descriptor_offset;  // A scalar, for an element of an array of resources.
};

// An access with parameters and results for each lane, which may take several sends. A null
// parameter is undefined, and a null result is unused.
struct LaneSend {
  Access access;
  unsigned widest = 0;     // The most lanes in one send, or zero for as many as an instruction has.
  bool is_padded = false;  // The thread's lanes are the lower half of a message of twice the width.
  Reg header = Reg::none;
  bool has_handles = false;  // The first parameter is URB handles, which count as a header.
  Operand wide_addresses;    // These have 64 bits each, and come before the parameters.
  OperandList parameters;
  OperandList results;
  MemoryOrder order = MemoryOrder::none;
  std::optional<Flag> predicate;
  Operand descriptor_offset;
};

// A value that is too wide for one instruction is in pieces: consecutive virtual registers, of
// which an Operand names the first. from_lane() finds the others.
class Emitter {
 public:
  explicit Emitter(Program& program) : program_(program) {
    lanes_each_.reserve(program.code.capacity());
  }

  unsigned simd() const { return program_.simd; }
  // The dwords in one register, which is also the narrowest SIMD width.
  unsigned narrowest() const { return program_.file().narrowest_simd(); }
  // The lanes of one instruction on dwords, whose operands cover at most two registers.
  unsigned width() const { return std::min(simd(), 2 * narrowest()); }
  unsigned register_bytes() const { return program_.file().bytes; }
  uint32_t position() const { return program_.code.size(); }

  // These make new virtual registers.
  Operand scalar(gen::Type type);
  // Only alu() and sends of the narrowest width can take one that is `in_narrow_pieces`.
  Operand per_lane(gen::Type type, bool in_narrow_pieces = false);
  // Eight bytes for each lane, in pieces of two registers. It is written only once.
  Operand per_lane_double();
  // Whole registers that are written with NoMask. With `per_piece`, a thread that is wider than one
  // instruction gets so many for each piece.
  Operand block(unsigned registers, gen::Type type = gen::Type::ud, bool per_piece = false);
  // If `lanes_each` is not zero, the next register that is added is this one's second piece.
  Reg add_reg(RegInfo info, unsigned lanes_each = 0);
  static Operand discard(gen::Type type, bool scalar) {
    return gen::null(type).strided(scalar ? 0 : 1);
  }

  // Runs once with NoMask if the destination is a scalar, and otherwise for all the lanes.
  Emitted alu(Opcode opcode, const Operand& dst, const Operand& a, const Operand& b = {},
              const Operand& c = {}) {
    return alu_up_to(width(), opcode, dst, a, b, c);
  }
  Emitted alu_up_to(unsigned widest, Opcode opcode, const Operand& dst, const Operand& a,
                    const Operand& b = {}, const Operand& c = {});
  Emitted mov(const Operand& dst, const Operand& source) { return alu(Opcode::mov, dst, source); }
  // One instruction, for some of the lanes.
  Emitted alu_for(Lanes lanes, Opcode opcode, const Operand& dst, const Operand& a,
                  const Operand& b = {}, const Operand& c = {});
  // One instruction with NoMask.
  Emitted unmasked(unsigned exec_size, Opcode opcode, Operand dst, Operand a, Operand b = {});
  // The same, for every dword of one register.
  Emitted fill(Opcode opcode, Operand dst, Operand a, Operand b = {}) {
    return unmasked(narrowest(), opcode, dst, a, b);
  }
  // A branch, or an instruction that only marks a place.
  Emitted marker(Role role, Opcode opcode = Opcode::nop, bool divergent = false);
  // Starts a live range without a value.
  void define(Operand operand);

  // The operand as seen by an instruction whose first lane is this one.
  Operand from_lane(Operand operand, unsigned lane) const;

  Instr& send(const Send& send);
  void send_lanes(const LaneSend& send);
  // A register with the operand's value for just these lanes: its own if it has that form, and
  // otherwise a copy. A recent copy for the same `slot` of a payload is used again.
  Reg parameter(Operand operand, Lanes lanes, unsigned slot);

 private:
  Reg register_for(Lanes lanes, unsigned lanes_each = 0);
  unsigned lanes_each(Reg reg) const { return reg == Reg::none ? 0 : lanes_each_[reg]; }
  bool is_whole(Operand operand, Lanes lanes) const;
  Instr& append(Opcode opcode, Lanes lanes, const Operand& dst, const Operand& a,
                const Operand& b = {}, const Operand& c = {});
  void send_piece(const LaneSend& send, Lanes lanes);

  struct Copy {
    Operand source;
    uint8_t first_lane, lane_count, slot;
    uint32_t position;
    Reg reg;
  };

  Program& program_;
  PerReg<uint8_t> lanes_each_;  // In each piece of the value that a register begins, or zero.
  std::vector<Copy> copies_;    // Since the last branch.
};

}  // namespace genslc::backend
