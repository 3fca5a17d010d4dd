// The descriptors of render target writes and reads.
#include "isa/gen/messages/descriptor.h"

namespace genslc::gen {

using namespace descriptor;

namespace {

namespace target_bits {
constexpr Bits form{10, 8}, upper_slots{11, 11}, last{12, 12}, type{17, 14}, coarse{18, 18};
enum Form : unsigned { simd16, replicated, dual_low, dual_high, simd8 };
constexpr unsigned fence = 7, write = 12, read = 13;
constexpr Bits fence_commit{13, 13};
constexpr Bits read_simd8{8, 8}, per_sample{13, 13};
// These are fields of the extended control.
constexpr Bits index{2, 0}, has_alpha{3, 3}, is_null{8, 8};
}  // namespace target_bits

}  // namespace

DecodedMessage descriptor::decode_render_target(const Message& message) {
  using namespace target_bits;
  const uint32_t word = message.descriptor;
  const unsigned kind = form.of(word);
  if (type.of(word) == fence)
    return MemoryFence{fence_commit.set_in(word), surface_bits.byte_of(word), true};
  if (type.of(word) == read)
    return RenderTargetRead{static_cast<uint8_t>(read_simd8.set_in(word) ? 8 : 16),
                            surface_bits.byte_of(word), per_sample.set_in(word)};
  if (type.of(word) != write || kind > simd8) return UnknownMessage{};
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
      .coarse = coarse.set_in(word),
      .source0_alpha = has_alpha.set_in(message.extended_control)};
}

RenderTargetWrite::Layout RenderTargetWrite::layout(const isa::Target& gpu) const {
  const unsigned width = gpu.registers.registers_per_value(simd);
  Layout at{.destination_stencil = header ? 2u : 0u};
  at.source0_alpha = at.destination_stencil + destination_stencil;
  at.sample_mask = at.source0_alpha + source0_alpha * width;
  at.color = at.sample_mask + sample_mask;
  at.second_color = at.color + (replicated ? 1 : 4 * width);
  at.depth = at.second_color + dual_source * 4 * width;
  at.destination_depth = at.depth + depth * width;
  at.stencil = at.destination_depth + destination_depth * width;
  at.length = at.stencil + stencil;
  return at;
}

Message RenderTargetWrite::encode(const isa::Target& gpu) const {
  target_bits::Form form = simd == 16 ? target_bits::simd16 : target_bits::simd8;
  if (replicated) form = target_bits::replicated;
  if (dual_source) form = channel_offset & 8 ? target_bits::dual_high : target_bits::dual_low;
  const uint32_t control = surface_bits(surface) | port_type(target_bits::write) |
                           target_bits::form(form) | target_bits::upper_slots(channel_offset / 16) |
                           target_bits::last(last_target) | target_bits::coarse(coarse);
  Message message = make(Unit::render_cache, control, header, layout(gpu).length, 0);
  if (!header && gpu.has(Encoding::extended_function_control))
    message.extended_control = target_bits::index(target) | target_bits::has_alpha(source0_alpha) |
                               target_bits::is_null(null_target);
  return to_port_of(gpu, message);
}

Message RenderTargetRead::encode(const isa::Target& target) const {
  const uint32_t control = surface_bits(surface) | port_type(target_bits::read) |
                           target_bits::read_simd8(simd == 8) | target_bits::per_sample(per_sample);
  return make(Unit::render_cache, control, true, 2, 4 * target.registers.registers_per_value(simd));
}

}  // namespace genslc::gen
