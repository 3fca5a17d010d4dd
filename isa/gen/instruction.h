// A decoded Gen instruction. It is the same plain value for every instruction format.
#pragma once

#include <cstdint>

#include "isa/gen/opcode.h"
#include "isa/gen/operand.h"

namespace genslc::gen {

// clang-format off
// `increment` is for `rndz` and `rnde` on a target without one_step_rounding. It sets the flag
// where 1 must be added to the result.
enum class Condition : uint8_t { none, eq, ne, gt, ge, lt, le, increment, overflow, unordered };

// `any8` enables a lane if any flag bit in its group of eight is set. `any_v` reads both f0 and f1.
// Align16 has `normal`, `any4` and `all4`, and also `x` to `w`, which read one bit for each group
// of four lanes.
enum class Predicate : uint8_t {
  none, normal, any_v, all_v, any2, all2, any4, all4, any8, all8, any16, all16, any32, all32,
  x, y, z, w,
};
// clang-format on

constexpr Predicate any_of(unsigned channels) {
  return channels == 8 ? Predicate::any8 : channels == 16 ? Predicate::any16 : Predicate::any32;
}

// What `sync` waits for, besides its dependencies. A source, if any, is a mask of tokens.
enum class SyncFunction : uint8_t { nop, all_sources = 2, all_results };

// What an instruction waits for, on a target with a software scoreboard (Intel's SWSB). Sends and
// `math` finish out of order, so each takes a token that later instructions can wait on. Other
// instructions finish in order, and a wait names one by its distance back.
struct Dependencies {
  enum class TokenUse : uint8_t { none, takes, awaits_sources, awaits_result };

  uint8_t distance : 3 = 0;
  uint8_t token : 5 = 0;
  TokenUse use = TokenUse::none;

  constexpr bool operator==(const Dependencies&) const = default;
};

// The shared function that receives a message. With implied_move, all reads of memory go to
// `sampler_cache` and all writes to `render_cache`.
enum class Unit : uint8_t {
  null = 0,
  math = 1,
  sampler = 2,
  gateway = 3,
  sampler_cache = 4,
  render_cache = 5,
  urb = 6,
  thread_spawner = 7,
  constant_cache = 9,
  data_cache = 10,
  pixel_interpolator = 11,
  data_cache1 = 12,
};

// The descriptors of a send. messages.h builds them and decode_message() reads them. Here the
// lengths and the header bit are in the same places for every target, and GM45's encoder moves
// them.
struct Message {
  uint32_t descriptor = 0;
  uint32_t extended_control : 20 = 0;  // Bits 31:12 of the extended descriptor.
  uint32_t second_length : 4 = 0;      // Registers in src1 of a split send.
  Unit unit = Unit::null;

  constexpr unsigned first_length() const { return descriptor >> 25 & 15; }
  constexpr unsigned length() const { return first_length() + second_length; }
  constexpr unsigned response_length() const { return descriptor >> 20 & 31; }
  constexpr bool has_header() const { return descriptor >> 19 & 1; }
  constexpr uint32_t extended_descriptor() const {
    return uint32_t{extended_control} << 12 | second_length << 6 | static_cast<unsigned>(unit);
  }
  constexpr void take_extended_descriptor(uint32_t bits) {
    extended_control = bits >> 12;
    second_length = bits >> 6 & 15;
  }

  // Returns the same message, with `registers` in src0 and the rest in src1.
  constexpr Message split_after(unsigned registers) const {
    return {(descriptor & ~(15u << 25)) | registers << 25, extended_control, length() - registers,
            unit};
  }
  constexpr bool operator==(const Message&) const = default;
};

constexpr uint8_t swizzle_of(unsigned x, unsigned y, unsigned z, unsigned w) {
  return x | y << 2 | z << 4 | w << 6;
}
constexpr uint8_t broadcast_swizzle(unsigned component) { return component * 0b01'01'01'01; }
constexpr unsigned swizzled(uint8_t swizzle, unsigned channel) {
  return swizzle >> channel % 4 * 2 & 3;
}
inline constexpr uint8_t identity_swizzle = swizzle_of(0, 1, 2, 3);

struct Instruction {
  Opcode opcode = Opcode::nop;
  uint8_t exec_size = 1;
  uint8_t channel_offset = 0;
  uint8_t flag = 0;  // The flag word for the predicate and the condition: f0.0, f0.1, f1.0 or f1.1.
  Predicate predicate = Predicate::none;
  Condition condition = Condition::none;
  MathFunction function = MathFunction::none;
  uint8_t write_mask = 0xF;  // Align16 only, like the swizzles.
  uint8_t swizzle[3] = {identity_swizzle, identity_swizzle, identity_swizzle};

  bool invert_predicate : 1 = false;
  bool no_mask : 1 = false;
  bool saturate : 1 = false;
  bool write_accumulator : 1 = false;  // AccWrEn.
  bool branch_control : 1 = false;
  bool end_of_thread : 1 = false;
  bool switch_thread : 1 = false;
  bool atomic : 1 = false;
  bool no_preemption : 1 = false;  // NoPreempt, which is encoded as both Atomic and Switch.
  bool no_dependency_clear : 1 = false;
  bool no_dependency_check : 1 = false;
  // In Align16, operands are aligned to 16 bytes. A source with a nonzero vertical stride has
  // per_vertex_region. Any other source has uniform_vec4_region, or is a scalar, which may be at
  // any dword. Branches and sends use this flag too, for their predicates and write masks.
  //
  // A three-source instruction without this flag has scalar or contiguous regions, and the encoder
  // finds the Align16 form for it. With the flag, a uniform source must be a single component,
  // which the decoder returns as a scalar.
  bool align16 : 1 = false;
  // COMPR4, on targets with implied_move: lanes 8-15 go to the fourth message register after the
  // first.
  bool halves_four_apart : 1 = false;
  // The descriptor is in a0.0, and the extended descriptor is at `extended_address`. The encoding
  // then omits them, and decode() supplies the constant that the kernel last put there.
  bool descriptor_in_register : 1 = false;
  bool extended_descriptor_in_register : 1 = false;
  bool compacted : 1 = false;  // Set by the decoder; the assembler decides for itself.

  Message message;
  // Jump targets are instruction indices, and on every target they mean what rule F4 says. `jmpi`,
  // `endif` and `while` have only a JIP. The codecs use the nesting to translate to and from the
  // older forms, including `iff` and pop counts. On a target with a mask stack, a loop starts with
  // `do`, and its `while` jumps to the instruction after that.
  int32_t jip = 0;
  int32_t uip = 0;
  Dependencies dependencies;
  SyncFunction awaited = SyncFunction::nop;
  uint8_t extended_address = 0;  // A dword of a0.

  // Regions need not be in their final form. The encoder narrows rows to the execution size, makes
  // every source of a one-lane instruction a scalar, and gives a scalar destination stride 1.
  //
  // On a target with message registers, src[0] of a send is the first register of its payload. With
  // implied_move, src[1] is either null or copied to that register first. It is a whole register,
  // except that a math message takes any source.
  Operand dst;
  Operand src[3];

  constexpr Instruction unmasked() const {
    Instruction result = *this;
    result.no_mask = true;
    return result;
  }
  constexpr Instruction saturated() const {
    Instruction result = *this;
    result.saturate = true;
    return result;
  }
  constexpr Instruction at_channel(unsigned offset) const {
    Instruction result = *this;
    result.channel_offset = offset;
    return result;
  }
  constexpr Instruction predicated(unsigned flag_word, bool invert = false,
                                   Predicate how = Predicate::normal) const {
    Instruction result = *this;
    result.predicate = how;
    result.invert_predicate = invert;
    result.flag = flag_word;
    return result;
  }
  constexpr Instruction with_condition(Condition new_condition, unsigned flag_word = 0) const {
    Instruction result = *this;
    result.condition = new_condition;
    result.flag = flag_word;
    return result;
  }
  constexpr Instruction in_align16(uint8_t mask = 0xF, uint8_t swizzle0 = identity_swizzle,
                                   uint8_t swizzle1 = identity_swizzle,
                                   uint8_t swizzle2 = identity_swizzle) const {
    Instruction result = *this;
    result.align16 = true;
    result.write_mask = mask;
    result.swizzle[0] = swizzle0;
    result.swizzle[1] = swizzle1;
    result.swizzle[2] = swizzle2;
    return result;
  }
  constexpr bool operator==(const Instruction&) const = default;
};

constexpr Instruction alu(Opcode opcode, unsigned exec_size, Operand dst, Operand src0,
                          Operand src1 = {}, Operand src2 = {}) {
  return {.opcode = opcode,
          .exec_size = static_cast<uint8_t>(exec_size),
          .dst = dst,
          .src = {src0, src1, src2}};
}

constexpr Instruction mov(unsigned exec_size, Operand dst, Operand src) {
  return alu(Opcode::mov, exec_size, dst, src);
}

constexpr Instruction math(MathFunction function, unsigned exec_size, Operand dst, Operand src0,
                           Operand src1 = {}) {
  Instruction result = alu(Opcode::math, exec_size, dst, src0, src1);
  result.function = function;
  return result;
}

constexpr Instruction branch(Opcode opcode, unsigned exec_size, int jip = 0, int uip = 0) {
  return {.opcode = opcode, .exec_size = static_cast<uint8_t>(exec_size), .jip = jip, .uip = uip};
}

// Picks one of the four send opcodes: a split send if the message is split, and `sendc` for the
// render cache.
constexpr Instruction send(unsigned exec_size, Message message, Operand dst, Operand payload,
                           Operand second_payload = {}) {
  const bool ordered = message.unit == Unit::render_cache;
  const Opcode opcode = message.second_length ? (ordered ? Opcode::sendsc : Opcode::sends)
                                              : (ordered ? Opcode::sendc : Opcode::send);
  Instruction result = alu(opcode, exec_size, dst, payload, second_payload);
  result.message = message;
  return result;
}

// Sleeps until the gateway reports that the whole group has reached its barrier.
constexpr Instruction wait_for_barrier() {
  return alu(Opcode::wait, 1, {}, arf(Arf::notification, Type::ud)).unmasked();
}

// Clears any notification from the gateway that has not been waited for.
constexpr Instruction clear_notification() {
  Instruction result = mov(1, arf(Arf::notification, Type::ud), imm_ud(0));
  result.switch_thread = true;
  return result.unmasked();
}

// On a target with a mask stack, halted lanes stay disabled until this instruction, which is the
// target of their `halt`. It replaces the closing `halt` of rule F6.
constexpr Instruction resume_halted_channels() {
  Instruction result = mov(1, arf(Arf::channel_enable, Type::uw), arf(Arf::state, Type::uw, 0, 4));
  result.switch_thread = true;
  return result.unmasked();
}

// An instruction that does nothing but wait for its dependencies.
constexpr Instruction sync_on(Dependencies dependencies) {
  return {.opcode = Opcode::sync, .no_mask = true, .dependencies = dependencies};
}

// How many of `src` the instruction reads. A send's sources are its payloads.
constexpr unsigned source_count(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::math: return source_count(instruction.function);
    case Opcode::sync: return instruction.src[0].is_immediate() ? 1 : 0;
    case Opcode::send:
    case Opcode::sendc: return instruction.src[0].is_mrf() && instruction.src[1].is_grf() ? 2 : 1;
    default: return info(instruction.opcode).sources;
  }
}

// Whether the accumulator is an implicit operand. If so, its lanes are at the same positions as the
// destination's.
constexpr bool implies_accumulator(const Instruction& instruction) {
  return instruction.write_accumulator || instruction.opcode == Opcode::mac ||
         instruction.opcode == Opcode::mach;
}

// `sel` and `csel` use their condition to choose, and leave the flag alone.
constexpr bool writes_flag(const Instruction& instruction) {
  return instruction.condition != Condition::none && instruction.opcode != Opcode::sel &&
         instruction.opcode != Opcode::csel;
}

}  // namespace genslc::gen
