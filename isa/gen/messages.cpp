// The descriptors of the units that have few messages, and the decoder's dispatch to every unit.
#include "isa/gen/messages/descriptor.h"

namespace genslc::gen {

using namespace descriptor;

namespace {

namespace interpolator_bits {
constexpr Bits offsets[2] = {{3, 0}, {7, 4}}, sample{7, 4}, upper_slots{11, 11}, location{13, 12};
constexpr Bits linear{14, 14}, coarse{15, 15}, simd16{16, 16};
}  // namespace interpolator_bits

constexpr Bits gateway_op{2, 0};
constexpr unsigned gateway_barrier = 4;
constexpr uint32_t end_without_urb_release = 0x10;

namespace math_bits {
constexpr Bits function{3, 0}, is_signed{4, 4}, saturate{6, 6}, scalar{7, 7};
}  // namespace math_bits

DecodedMessage decode_math(uint32_t word) {
  using namespace math_bits;
  const auto chosen = MathFunction(function.of(word));
  using F = MathFunction;
  constexpr F known[] = {F::inv,      F::log,      F::exp,
                         F::sqrt,     F::rsq,      F::sin,
                         F::cos,      F::pow,      F::quotient_and_remainder,
                         F::quotient, F::remainder};
  if (std::ranges::count(known, chosen) == 0) return UnknownMessage{};
  return MathMessage{chosen, is_signed.set_in(word), saturate.set_in(word), scalar.set_in(word)};
}

DecodedMessage decode_interpolation(const Message& message) {
  using namespace interpolator_bits;
  const uint32_t word = message.descriptor;
  return PixelInterpolation{.location = PixelInterpolation::Location(location.of(word)),
                            .simd = static_cast<uint8_t>(simd16.set_in(word) ? 16 : 8),
                            .perspective = !linear.set_in(word),
                            .channel_offset = static_cast<uint8_t>(upper_slots.of(word) * 16),
                            .offset = {offsets[0].signed_of(word), offsets[1].signed_of(word)},
                            .sample = sample.byte_of(word),
                            .coarse = coarse.set_in(word)};
}

}  // namespace

Message MathMessage::encode(const isa::Target&) const {
  const uint32_t control = math_bits::function(function) | math_bits::is_signed(is_signed) |
                           math_bits::saturate(saturate) | math_bits::scalar(scalar);
  return make(Unit::math, control, false, source_count(function),
              function == MathFunction::quotient_and_remainder ? 2 : 1);
}

Message Barrier::encode(const isa::Target&) const {
  return make(Unit::gateway, gateway_op(gateway_barrier), false, 1, 0);
}

Message PixelInterpolation::encode(const isa::Target& target) const {
  namespace bits = interpolator_bits;
  uint32_t control = bits::location(location) | bits::simd16(simd == 16) |
                     bits::linear(!perspective) | bits::coarse(coarse) |
                     bits::upper_slots(channel_offset / 16);
  if (location == Location::sample) control |= bits::sample(sample);
  if (location == Location::shared_offset)
    control |= bits::offsets[0](offset[0]) | bits::offsets[1](offset[1]);
  const unsigned pair = 2 * target.registers.registers_per_value(simd);
  const unsigned length = location == Location::per_channel_offset ? pair : 1;
  return make(Unit::pixel_interpolator, control, false, length, pair);
}

Message ThreadEnd::encode(const isa::Target&) const {
  return make(Unit::thread_spawner, end_without_urb_release, false, 1, 0);
}

ScratchUse scratch_use(const isa::Target& target, const Instruction& send) {
  if (from_port_of(target, send.message).unit != Unit::data_cache || send.descriptor_in_register)
    return ScratchUse::none;
  const auto classify = []<class Kind>(const Kind& message) {
    if constexpr (requires { message.write; }) {
      bool is_scratch = std::is_same_v<Kind, ScratchBlock>;
      if constexpr (requires { message.surface; }) is_scratch = is_stateless(message.surface);
      if (is_scratch) return message.write ? ScratchUse::spill : ScratchUse::fill;
    }
    return ScratchUse::none;
  };
  return std::visit(classify, decode_message(target, send.message));
}

bool is_harmless_when_idle(const isa::Target& target, const Instruction& send) {
  if (send.descriptor_in_register) return false;
  const DecodedMessage message = decode_message(target, send.message);
  const auto* block = std::get_if<OwordBlock>(&message);
  return (block && !block->write) || holds_alternative<MemoryFence>(message) ||
         scratch_use(target, send) != ScratchUse::none;
}

DecodedMessage decode_message(const isa::Target& target, const Message& sent) {
  const Message message = from_port_of(target, sent);
  switch (message.unit) {
    case Unit::math:
      if (target.has(Feature::math_instruction)) break;
      return decode_math(message.descriptor);
    case Unit::sampler: return decode_sampler(target, message);
    case Unit::urb: return decode_urb(target, message);
    case Unit::render_cache: return decode_render_target(message);
    case Unit::sampler_cache:
    case Unit::constant_cache:
    case Unit::data_cache: return decode_data_cache(target, message);
    case Unit::data_cache1: return decode_data_cache1(target, message);
    case Unit::pixel_interpolator:
      if (!target.has(Feature::pixel_interpolator)) break;
      return decode_interpolation(message);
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
