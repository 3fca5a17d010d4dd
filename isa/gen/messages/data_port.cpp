// The descriptors of messages that read and write memory.
#include <bit>

#include "isa/gen/messages/descriptor.h"

namespace genslc::gen {

using namespace descriptor;

namespace {

namespace port {
constexpr Bits type = port_type, disabled_components{11, 8}, simd_or_slots{13, 12};
constexpr Bits atomic_op{11, 8}, atomic_simd8_or_high_slots{12, 12}, atomic_returns{13, 13};
constexpr Bits scattered_simd16{8, 8}, scattered_legacy{9, 9}, scattered_size{11, 10};
constexpr Bits global_element{9, 8}, global_simd16{12, 12}, global_unaligned{11, 11};
constexpr Bits global_atomic_qwords{12, 12};
constexpr uint8_t block_owords[8] = {1, 0, 2, 4, 8};
constexpr Bits block_size{10, 8}, fence_commit{13, 13};
constexpr Bits scratch{18, 18}, scratch_write{17, 17}, scratch_dwords{16, 16};
constexpr Bits scratch_size{13, 12}, scratch_offset{11, 0};

enum CacheType : unsigned {
  oword_read = 0,
  unaligned_oword_read = 1,
  dual_read = 2,
  dword_read = 3,
  byte_read = 4,
  fence = 7,
  oword_write = 8,
  dual_write = 10,
  dword_write = 11,
  byte_write = 12,
};
enum Cache1Type : unsigned {
  untyped_read = 1,
  untyped_atomic = 2,
  untyped_atomic_4x2 = 3,
  typed_read = 5,
  typed_atomic = 6,
  untyped_write = 9,
  typed_write = 13,
  global_scattered_read = 16,
  global_untyped_read = 17,
  global_atomic = 18,
  global_block_read = 20,
  global_block_write = 21,
  global_untyped_write = 25,
  global_scattered_write = 26,
  untyped_float_atomic = 27,
  global_float_atomic = 29,
};
}  // namespace port

constexpr unsigned first_float_atomic = 16;

// Converts between an untyped message's SIMD width and its code.
unsigned untyped_mode(unsigned simd) { return simd == 4 ? 0 : simd == 16 ? 1 : 2; }
constexpr uint8_t untyped_widths[] = {4, 16, 8};

DecodedMessage decode_global(uint32_t word) {
  using namespace port;
  using Kind = GlobalAccess::Kind;
  const unsigned kind = type.of(word);
  const unsigned mode = simd_or_slots.of(word);
  const unsigned components = ~disabled_components.of(word) & 0xF;
  switch (kind) {
    case global_untyped_read:
    case global_untyped_write:
      if ((mode != 1 && mode != 2) || !std::has_single_bit(components + 1)) break;
      return GlobalAccess{Kind::untyped, kind == global_untyped_write,
                          static_cast<uint8_t>(mode == 1 ? 16 : 8),
                          static_cast<uint8_t>(std::popcount(components))};
    case global_scattered_read:
    case global_scattered_write:
      if (global_element.set_in(word) || scattered_size.of(word) == 3) break;
      return GlobalAccess{Kind::byte_scattered, kind == global_scattered_write,
                          static_cast<uint8_t>(global_simd16.set_in(word) ? 16 : 8),
                          static_cast<uint8_t>(1 << scattered_size.of(word))};
    case global_atomic:
    case global_float_atomic: {
      const unsigned op = atomic_op.of(word);
      const bool qwords = global_atomic_qwords.set_in(word);
      if (op == 0 || (kind == global_float_atomic && (op > 3 || qwords))) break;
      return GlobalAtomic{AtomicOp(op + (kind == global_atomic ? 0 : first_float_atomic)),
                          static_cast<uint8_t>(qwords ? 8 : 4), atomic_returns.set_in(word)};
    }
    case global_block_read:
    case global_block_write:
      if (block_owords[block_size.of(word)] == 0) break;
      return GlobalAccess{Kind::oword_block, kind == global_block_write, 8,
                          block_owords[block_size.of(word)]};
  }
  return UnknownMessage{};
}

}  // namespace

DecodedMessage descriptor::decode_data_cache(const isa::Target& target, const Message& message) {
  using namespace port;
  const uint32_t word = message.descriptor;
  const unsigned kind = type.of(word);
  const uint8_t surface = surface_bits.of(word);
  const uint8_t simd = scattered_simd16.set_in(word) ? 16 : 8;
  const bool read_only = kind <= dword_read;
  const bool commit =
      !read_only && target.has(Encoding::write_commit) && message.response_length() > 0;
  if (message.unit != Unit::data_cache && !read_only) return UnknownMessage{};
  // Unless the message sets the dword mode, the execution mask applies to owords. A read of whole
  // registers is the same in either mode.
  if (scratch.set_in(word) && (scratch_dwords.set_in(word) || !scratch_write.set_in(word))) {
    const unsigned size = scratch_size.of(word);
    if (size == 2 && !target.has(Encoding::scratch_size_as_power)) return UnknownMessage{};
    return ScratchBlock{
        scratch_write.set_in(word),
        static_cast<uint8_t>(target.has(Encoding::scratch_size_as_power) ? 1 << size : size + 1),
        static_cast<uint16_t>(scratch_offset.of(word))};
  }
  switch (kind) {
    case oword_read:
    case unaligned_oword_read:
    case oword_write:
      if (block_owords[block_size.of(word)] == 0) break;
      return OwordBlock{kind == oword_write,
                        kind != unaligned_oword_read,
                        block_owords[block_size.of(word)],
                        surface,
                        message.unit,
                        commit};
    case dual_read:
    case dual_write:
      if (block_size.set_in(word)) break;
      return DualBlock{kind == dual_write, surface, message.has_header(), message.unit, commit};
    case dword_read:
    case dword_write:
      return DwordScattered{kind == dword_write,  simd,         surface,
                            message.has_header(), message.unit, commit};
    case byte_read:
    case byte_write:
      if (scattered_size.of(word) == 3) break;
      return ByteScattered{kind == byte_write, simd, surface,
                           static_cast<uint8_t>(1 << scattered_size.of(word)),
                           message.has_header()};
    case fence: return MemoryFence{fence_commit.set_in(word), surface};
  }
  return UnknownMessage{};
}

DecodedMessage descriptor::decode_data_cache1(const isa::Target& target, const Message& message) {
  using namespace port;
  const uint32_t word = message.descriptor;
  const unsigned kind = type.of(word);
  const uint8_t surface = surface_bits.of(word);
  const uint8_t components = ~disabled_components.of(word) & 0xF;
  const unsigned mode = simd_or_slots.of(word);
  const bool header = message.has_header();
  const bool narrow = atomic_simd8_or_high_slots.set_in(word);
  const unsigned op = atomic_op.of(word);
  switch (kind) {
    case untyped_read:
    case untyped_write:
      if (mode == 3 || (mode == 0 && !target.has(Feature::simd4x2_messages))) break;
      return UntypedAccess{kind == untyped_write, untyped_widths[mode], surface, components,
                           header};
    case untyped_atomic_4x2:
      if (op == 0 || !target.has(Feature::simd4x2_messages)) break;
      return UntypedAtomic{AtomicOp(op), 4, surface, atomic_returns.set_in(word), header};
    case untyped_atomic:
    case untyped_float_atomic:
      if (op == 0 || (kind == untyped_float_atomic && op > 3)) break;
      return UntypedAtomic{AtomicOp(op + (kind == untyped_atomic ? 0 : first_float_atomic)),
                           static_cast<uint8_t>(narrow ? 8 : 16), surface,
                           atomic_returns.set_in(word), header};
    case typed_read:
    case typed_write: {
      if (mode != 1 && mode != 2) break;
      const unsigned data = kind == typed_write ? std::popcount(components) : 0;
      return TypedAccess{kind == typed_write,
                         surface,
                         registers_after(message, header + data),
                         components,
                         static_cast<uint8_t>(mode == 2 ? 8 : 0),
                         header};
    }
    case typed_atomic:
      if (op == 0) break;
      return TypedAtomic{AtomicOp(op),
                         surface,
                         registers_after(message, header + operand_count(AtomicOp(op))),
                         atomic_returns.set_in(word),
                         static_cast<uint8_t>(narrow ? 8 : 0),
                         header};
    default:
      if (target.has(Feature::global_memory)) return decode_global(word);
  }
  return UnknownMessage{};
}

Message UntypedAccess::encode(const isa::Target& target) const {
  using namespace port;
  const unsigned count = std::popcount(component_mask);
  const uint32_t control = surface_bits(surface) | type(write ? untyped_write : untyped_read) |
                           disabled_components(~component_mask) | simd_or_slots(untyped_mode(simd));
  if (simd == 4)
    return to_port_of(target, make(Unit::data_cache1, control, header, header + 1 + write, !write));
  return to_port_of(target, make_simd(target, Unit::data_cache1, control, header, simd,
                                      1 + write * count, !write * count));
}

unsigned operand_count(AtomicOp op) {
  switch (op) {
    case AtomicOp::increment:
    case AtomicOp::decrement:
    case AtomicOp::predecrement: return 0;
    case AtomicOp::compare_exchange:
    case AtomicOp::fcompare_exchange: return 2;
    default: return 1;
  }
}

Message UntypedAtomic::encode(const isa::Target& target) const {
  using namespace port;
  const bool on_floats = static_cast<unsigned>(op) >= first_float_atomic;
  uint32_t control = surface_bits(surface) | atomic_op(op) | atomic_returns(returns);
  if (simd == 4) {
    return to_port_of(target, make(Unit::data_cache1, control | type(untyped_atomic_4x2), header,
                                   header + 1 + (operand_count(op) > 0), returns));
  }
  control |= type(on_floats ? untyped_float_atomic : untyped_atomic) |
             atomic_simd8_or_high_slots(simd == 8);
  return to_port_of(target, make_simd(target, Unit::data_cache1, control, header, simd,
                                      1 + operand_count(op), returns));
}

Message TypedAccess::encode(const isa::Target& target) const {
  using namespace port;
  const unsigned count = std::popcount(component_mask);
  const uint32_t control = surface_bits(surface) | type(write ? typed_write : typed_read) |
                           disabled_components(~component_mask) |
                           simd_or_slots(channel_offset & 8 ? 2 : 1);
  return to_port_of(target, make_simd(target, Unit::data_cache1, control, header, 8,
                                      coordinates + write * count, !write * count));
}

Message TypedAtomic::encode(const isa::Target& target) const {
  using namespace port;
  const uint32_t control = surface_bits(surface) | type(typed_atomic) | atomic_op(op) |
                           atomic_returns(returns) | atomic_simd8_or_high_slots(channel_offset / 8);
  return to_port_of(target, make_simd(target, Unit::data_cache1, control, header, 8,
                                      coordinates + operand_count(op), returns));
}

Message ByteScattered::encode(const isa::Target& target) const {
  using namespace port;
  const uint32_t control = surface_bits(surface) | type(write ? byte_write : byte_read) |
                           scattered_simd16(simd == 16) | scattered_size(std::countr_zero(bytes));
  return to_port_of(target,
                    make_simd(target, Unit::data_cache, control, header, simd, 1 + write, !write));
}

Message DwordScattered::encode(const isa::Target& target) const {
  using namespace port;
  const uint32_t control = surface_bits(surface) | type(write ? dword_write : dword_read) |
                           scattered_simd16(simd == 16) | scattered_legacy(true);
  const unsigned each = target.registers.registers_per_value(simd);
  return to_port_of(target, make(write ? Unit::data_cache : unit, control, header,
                                 header + (1 + write) * each, write ? commit : each));
}

Message OwordBlock::encode(const isa::Target& target) const {
  using namespace port;
  const unsigned registers = target.registers.registers_for(owords * 16);
  const uint32_t control = surface_bits(surface) |
                           type(write     ? oword_write
                                : aligned ? oword_read
                                          : unaligned_oword_read) |
                           block_size(owords == 1 ? 0 : std::bit_width(owords));
  return to_port_of(target, make(write ? Unit::data_cache : unit, control, true,
                                 1 + write * registers, write ? commit : registers));
}

Message DualBlock::encode(const isa::Target& target) const {
  const uint32_t control =
      surface_bits(surface) | port::type(write ? port::dual_write : port::dual_read);
  return to_port_of(target, make(write ? Unit::data_cache : unit, control, header,
                                 header + 1 + write, !write || commit));
}

Message GlobalAccess::encode(const isa::Target& target) const {
  using namespace port;
  uint32_t control = surface_bits(stateless_incoherent_surface);
  if (kind == Kind::oword_block) {
    const unsigned registers = target.registers.registers_for(size * 16);
    control |= type(write ? global_block_write : global_block_read) | global_unaligned(!write) |
               block_size(size == 1 ? 0 : std::bit_width(size));
    return to_port_of(
        target, make(Unit::data_cache1, control, true, 1 + write * registers, !write * registers));
  }
  if (kind == Kind::untyped) {
    control |= type(write ? global_untyped_write : global_untyped_read) |
               disabled_components(0xF << size) | simd_or_slots(simd == 16 ? 1 : 2);
  } else {
    control |= type(write ? global_scattered_write : global_scattered_read) |
               global_simd16(simd == 16) | scattered_size(std::countr_zero(size));
  }
  const unsigned dwords = kind == Kind::untyped ? size : 1;
  return to_port_of(target, make_simd(target, Unit::data_cache1, control, false, simd,
                                      2 + write * dwords, !write * dwords));
}

Message GlobalAtomic::encode(const isa::Target& target) const {
  using namespace port;
  const bool on_floats = static_cast<unsigned>(op) >= first_float_atomic;
  const uint32_t control = surface_bits(stateless_incoherent_surface) | atomic_op(op) |
                           type(on_floats ? global_float_atomic : global_atomic) |
                           global_atomic_qwords(bytes == 8) | atomic_returns(returns);
  const unsigned dwords = bytes / 4;
  return to_port_of(target, make_simd(target, Unit::data_cache1, control, false, 8,
                                      2 + operand_count(op) * dwords, returns * dwords));
}

Message ScratchBlock::encode(const isa::Target& target) const {
  using namespace port;
  const uint32_t control =
      scratch(true) | scratch_write(write) | scratch_dwords(true) |
      scratch_size(target.has(Encoding::scratch_size_as_power) ? std::countr_zero(registers)
                                                               : registers - 1) |
      scratch_offset(offset);
  return to_port_of(
      target, make(Unit::data_cache, control, true, 1 + write * registers, !write * registers));
}

Message MemoryFence::encode(const isa::Target& target) const {
  return to_port_of(
      target, make(typed ? Unit::render_cache : Unit::data_cache,
                   surface_bits(surface) | port::type(port::fence) | port::fence_commit(commit),
                   true, 1, commit));
}

}  // namespace genslc::gen
