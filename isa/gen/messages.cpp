#include "isa/gen/messages.h"

#include <bit>

#include "isa/gen/message_decoder.h"

namespace genslc::gen {
namespace {

// A field of a descriptor: call it to place a value, or use of() to read one.
struct Bits {
  unsigned high, low;

  constexpr uint32_t mask() const { return (2u << (high - low)) - 1; }
  constexpr uint32_t operator()(auto value) const {
    return (static_cast<uint32_t>(value) & mask()) << low;
  }
  constexpr uint32_t of(uint32_t word) const { return word >> low & mask(); }
  constexpr uint8_t byte_of(uint32_t word) const { return of(word); }
  constexpr bool set_in(uint32_t word) const { return of(word) != 0; }
  constexpr int8_t signed_of(uint32_t word) const {
    return static_cast<int32_t>(word << (31 - high)) >> (31 - high + low);
  }
};

constexpr Bits length_bits{28, 25}, response_bits{24, 20}, header_bit{19, 19}, surface_bits{7, 0};

namespace sampler_bits {
constexpr Bits index{11, 8}, op{16, 12}, simd{18, 17}, half_parameters{29, 29},
    half_results{30, 30};
constexpr Bits offsets[3] = {{11, 8}, {7, 4}, {3, 0}}, disabled{15, 12}, gather{17, 16};
}  // namespace sampler_bits

namespace urb_bits {
constexpr Bits op{3, 0}, offset{14, 4}, masks{15, 15}, offsets{17, 17};
constexpr unsigned write = 7, read = 8;
}  // namespace urb_bits

namespace target_bits {
constexpr Bits form{10, 8}, upper_slots{11, 11}, last{12, 12};
enum Form : unsigned { simd16, replicated, dual_low, dual_high, simd8 };
constexpr unsigned write = 12, read = 13;
constexpr Bits read_simd8{8, 8}, per_sample{13, 13};
constexpr Bits index{2, 0}, has_alpha{3, 3}, is_null{8, 8};  // Of the extended control.
}  // namespace target_bits

namespace port {
constexpr Bits type{18, 14}, disabled_components{11, 8}, simd_or_slots{13, 12};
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
  dword_read = 3,
  byte_read = 4,
  fence = 7,
  oword_write = 8,
  dword_write = 11,
  byte_write = 12,
};
enum Cache1Type : unsigned {
  untyped_read = 1,
  untyped_atomic = 2,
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

namespace interpolator_bits {
constexpr Bits offsets[2] = {{3, 0}, {7, 4}}, sample{7, 4}, upper_slots{11, 11}, location{13, 12};
constexpr Bits linear{14, 14}, simd16{16, 16};
}  // namespace interpolator_bits

constexpr Bits gateway_op{2, 0};
constexpr unsigned gateway_barrier = 4;
constexpr uint32_t end_without_urb_release = 0x10;
constexpr unsigned first_float_atomic = 16;

// A message too long for one payload must be split, so what does not fit starts in the second.
Message make(Unit unit, uint32_t control, bool header, unsigned length, unsigned response) {
  const unsigned first = length < 15 ? length : 15;
  return {.descriptor = control | header_bit(header) | length_bits(first) | response_bits(response),
          .second_length = length - first,
          .unit = unit};
}

// The units that move data have a one-register header, and parameters of `simd` dwords.
Message make_simd(Unit unit, uint32_t control, bool header, unsigned simd, unsigned parameters,
                  unsigned results) {
  return make(unit, control, header, header + parameters * simd / 8, results * simd / 8);
}

uint8_t registers_after(const Message& message, unsigned others) {
  return message.length() > others ? message.length() - others : 0;
}

DecodedMessage decode_sampler(const Message& message) {
  using namespace sampler_bits;
  constexpr uint32_t known_ops = 0b0111'0111'0001'0111'0000'1111'1111'1111;
  const uint32_t word = message.descriptor;
  const unsigned width = simd.of(word);
  if (width < 1 || width > 2 || half_parameters.set_in(word) || !(known_ops >> op.of(word) & 1))
    return UnknownMessage{};
  return SamplerMessage{
      .op = SamplerOp(op.of(word)),
      .simd = static_cast<uint8_t>(width * 8),
      .surface = surface_bits.byte_of(word),
      .sampler = index.byte_of(word),
      .header = message.has_header(),
      .parameters = static_cast<uint8_t>(registers_after(message, message.has_header()) / width),
      .results =
          static_cast<uint8_t>(message.response_length() / (half_results.set_in(word) ? 1 : width)),
      .half_results = half_results.set_in(word)};
}

DecodedMessage decode_urb(const Message& message) {
  using namespace urb_bits;
  const uint32_t word = message.descriptor;
  if (op.of(word) != write && op.of(word) != read) return UnknownMessage{};
  UrbMessage urb{.write = op.of(word) == write,
                 .offset = static_cast<uint16_t>(offset.of(word)),
                 .per_channel_offsets = offsets.set_in(word),
                 .channel_masks = masks.set_in(word)};
  urb.components = urb.write
                       ? registers_after(message, 1 + urb.per_channel_offsets + urb.channel_masks)
                       : message.response_length();
  return urb;
}

DecodedMessage decode_render_target(const Message& message) {
  using namespace target_bits;
  const uint32_t word = message.descriptor;
  const unsigned kind = form.of(word);
  if (port::type.of(word) == read)
    return RenderTargetRead{static_cast<uint8_t>(read_simd8.set_in(word) ? 8 : 16),
                            surface_bits.byte_of(word), per_sample.set_in(word)};
  if (port::type.of(word) != write || kind > simd8) return UnknownMessage{};
  return RenderTargetWrite{
      .simd = static_cast<uint8_t>(kind <= replicated ? 16 : 8),
      .surface = surface_bits.byte_of(word),
      .last_target = last.set_in(word),
      .header = message.has_header(),
      .channel_offset = static_cast<uint8_t>(upper_slots.of(word) * 16 + (kind == dual_high) * 8),
      .dual_source = kind == dual_low || kind == dual_high,
      .replicated = kind == replicated,
      .target = index.byte_of(message.extended_control),
      .null_target = is_null.set_in(message.extended_control),
      .source0_alpha = has_alpha.set_in(message.extended_control)};
}

DecodedMessage decode_data_cache(const Message& message) {
  using namespace port;
  const uint32_t word = message.descriptor;
  const unsigned kind = type.of(word);
  const uint8_t surface = surface_bits.of(word);
  const uint8_t simd = scattered_simd16.set_in(word) ? 16 : 8;
  const bool read_only = kind == oword_read || kind == unaligned_oword_read || kind == dword_read;
  if (message.unit != Unit::data_cache && !read_only) return UnknownMessage{};
  // Channels are matched to owords unless the message says dwords, which a whole read cannot tell.
  if (scratch.set_in(word) && (scratch_dwords.set_in(word) || !scratch_write.set_in(word))) {
    return ScratchBlock{scratch_write.set_in(word),
                        static_cast<uint8_t>(1 << scratch_size.of(word)),
                        static_cast<uint16_t>(scratch_offset.of(word))};
  }
  switch (kind) {
    case oword_read:
    case unaligned_oword_read:
    case oword_write:
      if (block_owords[block_size.of(word)] == 0) break;
      return OwordBlock{kind == oword_write, kind != unaligned_oword_read,
                        block_owords[block_size.of(word)], surface, message.unit};
    case dword_read:
    case dword_write:
      return DwordScattered{kind == dword_write, simd, surface, message.has_header(), message.unit};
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

DecodedMessage decode_data_cache1(const Message& message) {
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
      if (mode != 1 && mode != 2) break;
      return UntypedAccess{kind == untyped_write, static_cast<uint8_t>(mode == 1 ? 16 : 8), surface,
                           components, header};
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
    default: return decode_global(word);
  }
  return UnknownMessage{};
}

DecodedMessage decode_interpolation(const Message& message) {
  using namespace interpolator_bits;
  const uint32_t word = message.descriptor;
  return PixelInterpolation{.location = PixelInterpolation::Location(location.of(word)),
                            .simd = static_cast<uint8_t>(simd16.set_in(word) ? 16 : 8),
                            .perspective = !linear.set_in(word),
                            .channel_offset = static_cast<uint8_t>(upper_slots.of(word) * 16),
                            .offset = {offsets[0].signed_of(word), offsets[1].signed_of(word)},
                            .sample = sample.byte_of(word)};
}

}  // namespace

unsigned max_parameters(SamplerOp op) {
  using enum SamplerOp;
  switch (op) {
    case sampleinfo:
    case resinfo: return 1;
    case ld_lz: return 3;
    case ld:
    case ld_mcs:
    case gather4:
    case lod:
    case sample_lz: return 4;
    case sample:
    case sample_l:
    case gather4_c:
    case gather4_po:
    case sample_c_lz: return 5;
    case sample_b:
    case sample_c:
    case sample_b_c:
    case sample_l_c:
    case gather4_po_c:
    case ld2dms: return 6;
    case ld2dms_w: return 7;
    case sample_d:
    case sample_d_c: return 11;
  }
  return 0;
}

Message SamplerMessage::encode() const {
  const uint32_t control = surface_bits(surface) | sampler_bits::index(sampler) |
                           sampler_bits::op(op) | sampler_bits::simd(simd / 8) |
                           sampler_bits::half_results(half_results);
  return make(Unit::sampler, control, header, header + parameters * simd / 8,
              half_results ? results : results * simd / 8);
}

uint32_t SamplerHeader::encode() const {
  using namespace sampler_bits;
  return offsets[0](offset[0]) | offsets[1](offset[1]) | offsets[2](offset[2]) |
         disabled(disabled_channels) | gather(gather_channel);
}

SamplerHeader SamplerHeader::decode(uint32_t control) {
  using namespace sampler_bits;
  return {
      {offsets[0].signed_of(control), offsets[1].signed_of(control), offsets[2].signed_of(control)},
      disabled.byte_of(control),
      gather.byte_of(control)};
}

Message UrbMessage::encode() const {
  const uint32_t control = urb_bits::op(write ? urb_bits::write : urb_bits::read) |
                           urb_bits::offset(offset) | urb_bits::masks(channel_masks) |
                           urb_bits::offsets(per_channel_offsets);
  const unsigned parameters = per_channel_offsets + channel_masks + (write ? components : 0);
  return make_simd(Unit::urb, control, true, 8, parameters, write ? 0 : components);
}

RenderTargetWrite::Layout RenderTargetWrite::layout() const {
  const unsigned width = simd / 8;
  Layout at{.source0_alpha = header ? 2u : 0u};
  at.sample_mask = at.source0_alpha + source0_alpha * width;
  at.color = at.sample_mask + sample_mask;
  at.second_color = at.color + (replicated ? 1 : 4 * width);
  at.depth = at.second_color + dual_source * 4 * width;
  at.stencil = at.depth + depth * width;
  at.length = at.stencil + stencil;
  return at;
}

Message RenderTargetWrite::encode() const {
  target_bits::Form form = simd == 16 ? target_bits::simd16 : target_bits::simd8;
  if (replicated) form = target_bits::replicated;
  if (dual_source) form = channel_offset & 8 ? target_bits::dual_high : target_bits::dual_low;
  const uint32_t control = surface_bits(surface) | port::type(target_bits::write) |
                           target_bits::form(form) | target_bits::upper_slots(channel_offset / 16) |
                           target_bits::last(last_target);
  Message message = make(Unit::render_cache, control, header, layout().length, 0);
  if (!header)
    message.extended_control = target_bits::index(target) | target_bits::has_alpha(source0_alpha) |
                               target_bits::is_null(null_target);
  return message;
}

Message RenderTargetRead::encode() const {
  const uint32_t control = surface_bits(surface) | port::type(target_bits::read) |
                           target_bits::read_simd8(simd == 8) | target_bits::per_sample(per_sample);
  return make(Unit::render_cache, control, true, 2, simd / 2);
}

Message UntypedAccess::encode() const {
  using namespace port;
  const unsigned count = std::popcount(component_mask);
  const uint32_t control = surface_bits(surface) | type(write ? untyped_write : untyped_read) |
                           disabled_components(~component_mask) | simd_or_slots(simd == 16 ? 1 : 2);
  return make_simd(Unit::data_cache1, control, header, simd, 1 + write * count, !write * count);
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

Message UntypedAtomic::encode() const {
  using namespace port;
  const bool on_floats = static_cast<unsigned>(op) >= first_float_atomic;
  const uint32_t control = surface_bits(surface) | atomic_op(op) | atomic_returns(returns) |
                           type(on_floats ? untyped_float_atomic : untyped_atomic) |
                           atomic_simd8_or_high_slots(simd == 8);
  return make_simd(Unit::data_cache1, control, header, simd, 1 + operand_count(op), returns);
}

Message TypedAccess::encode() const {
  using namespace port;
  const unsigned count = std::popcount(component_mask);
  const uint32_t control = surface_bits(surface) | type(write ? typed_write : typed_read) |
                           disabled_components(~component_mask) |
                           simd_or_slots(channel_offset & 8 ? 2 : 1);
  return make_simd(Unit::data_cache1, control, header, 8, coordinates + write * count,
                   !write * count);
}

Message TypedAtomic::encode() const {
  using namespace port;
  const uint32_t control = surface_bits(surface) | type(typed_atomic) | atomic_op(op) |
                           atomic_returns(returns) | atomic_simd8_or_high_slots(channel_offset / 8);
  return make_simd(Unit::data_cache1, control, header, 8, coordinates + operand_count(op), returns);
}

Message ByteScattered::encode() const {
  using namespace port;
  const uint32_t control = surface_bits(surface) | type(write ? byte_write : byte_read) |
                           scattered_simd16(simd == 16) | scattered_size(std::countr_zero(bytes));
  return make_simd(Unit::data_cache, control, header, simd, 1 + write, !write);
}

Message DwordScattered::encode() const {
  using namespace port;
  const uint32_t control = surface_bits(surface) | type(write ? dword_write : dword_read) |
                           scattered_simd16(simd == 16) | scattered_legacy(true);
  return make_simd(write ? Unit::data_cache : unit, control, header, simd, 1 + write, !write);
}

Message OwordBlock::encode() const {
  using namespace port;
  const unsigned registers = (owords + 1) / 2;
  const uint32_t control = surface_bits(surface) |
                           type(write     ? oword_write
                                : aligned ? oword_read
                                          : unaligned_oword_read) |
                           block_size(owords == 1 ? 0 : std::bit_width(owords));
  return make(write ? Unit::data_cache : unit, control, true, 1 + write * registers,
              !write * registers);
}

Message GlobalAccess::encode() const {
  using namespace port;
  uint32_t control = surface_bits(stateless_incoherent_surface);
  if (kind == Kind::oword_block) {
    const unsigned registers = (size + 1) / 2;
    control |= type(write ? global_block_write : global_block_read) | global_unaligned(!write) |
               block_size(size == 1 ? 0 : std::bit_width(size));
    return make(Unit::data_cache1, control, true, 1 + write * registers, !write * registers);
  }
  if (kind == Kind::untyped) {
    control |= type(write ? global_untyped_write : global_untyped_read) |
               disabled_components(0xF << size) | simd_or_slots(simd == 16 ? 1 : 2);
  } else {
    control |= type(write ? global_scattered_write : global_scattered_read) |
               global_simd16(simd == 16) | scattered_size(std::countr_zero(size));
  }
  const unsigned dwords = kind == Kind::untyped ? size : 1;
  return make_simd(Unit::data_cache1, control, false, simd, 2 + write * dwords, !write * dwords);
}

Message GlobalAtomic::encode() const {
  using namespace port;
  const bool on_floats = static_cast<unsigned>(op) >= first_float_atomic;
  const uint32_t control = surface_bits(stateless_incoherent_surface) | atomic_op(op) |
                           type(on_floats ? global_float_atomic : global_atomic) |
                           global_atomic_qwords(bytes == 8) | atomic_returns(returns);
  const unsigned dwords = bytes / 4;
  return make_simd(Unit::data_cache1, control, false, 8, 2 + operand_count(op) * dwords,
                   returns * dwords);
}

Message ScratchBlock::encode() const {
  using namespace port;
  const uint32_t control = scratch(true) | scratch_write(write) | scratch_dwords(true) |
                           scratch_size(std::countr_zero(registers)) | scratch_offset(offset);
  return make(Unit::data_cache, control, true, 1 + write * registers, !write * registers);
}

Message MemoryFence::encode() const {
  return make(Unit::data_cache,
              surface_bits(surface) | port::type(port::fence) | port::fence_commit(commit), true, 1,
              commit);
}

Message Barrier::encode() const {
  return make(Unit::gateway, gateway_op(gateway_barrier), false, 1, 0);
}

Message PixelInterpolation::encode() const {
  namespace bits = interpolator_bits;
  uint32_t control = bits::location(location) | bits::simd16(simd == 16) |
                     bits::linear(!perspective) | bits::upper_slots(channel_offset / 16);
  if (location == Location::sample) control |= bits::sample(sample);
  if (location == Location::shared_offset)
    control |= bits::offsets[0](offset[0]) | bits::offsets[1](offset[1]);
  const unsigned length = location == Location::per_channel_offset ? simd / 4 : 1;
  return make(Unit::pixel_interpolator, control, false, length, simd / 4);
}

Message ThreadEnd::encode() const {
  return make(Unit::thread_spawner, end_without_urb_release, false, 1, 0);
}

ScratchUse scratch_use(const Instruction& send) {
  if (send.message.unit != Unit::data_cache || send.descriptor_in_register) return ScratchUse::none;
  const auto classify = []<class Kind>(const Kind& message) {
    if constexpr (requires { message.write; }) {
      bool is_scratch = std::is_same_v<Kind, ScratchBlock>;
      if constexpr (requires { message.surface; }) is_scratch = is_stateless(message.surface);
      if (is_scratch) return message.write ? ScratchUse::spill : ScratchUse::fill;
    }
    return ScratchUse::none;
  };
  return std::visit(classify, decode_message(send.message));
}

bool is_harmless_when_idle(const Instruction& send) {
  if (send.descriptor_in_register) return false;
  const DecodedMessage message = decode_message(send.message);
  const auto* block = std::get_if<OwordBlock>(&message);
  return (block && !block->write) || holds_alternative<MemoryFence>(message) ||
         scratch_use(send) != ScratchUse::none;
}

DecodedMessage decode_message(const Message& message) {
  switch (message.unit) {
    case Unit::sampler: return decode_sampler(message);
    case Unit::urb: return decode_urb(message);
    case Unit::render_cache: return decode_render_target(message);
    case Unit::sampler_cache:
    case Unit::constant_cache:
    case Unit::data_cache: return decode_data_cache(message);
    case Unit::data_cache1: return decode_data_cache1(message);
    case Unit::pixel_interpolator: return decode_interpolation(message);
    case Unit::gateway:
      if (gateway_op.of(message.descriptor) == gateway_barrier) return Barrier{};
      break;
    case Unit::thread_spawner:
      if (!(message.descriptor & 1)) return ThreadEnd{};
      break;
    case Unit::null: break;
  }
  return UnknownMessage{};
}

}  // namespace genslc::gen
