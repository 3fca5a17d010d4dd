#include "sim/pipeline/output_merger.h"

#include <fmt/core.h>

#include "sim/eu/step.h"

namespace genslc::sim {
namespace {

constexpr unsigned alpha = 3;

class Blender {
 public:
  Blender(const FormatInfo& format, const PixelOutput& output, const Color& constant,
          const Color& destination)
      : source_(clamped(format, to_color(output.color))),
        second_(clamped(format, to_color(output.second_color))),
        constant_(clamped(format, constant)),
        destination_(destination) {}

  float blend(const BlendState::Equation& equation, unsigned channel) {
    const float source = source_[channel] * factor(equation.source, channel);
    const float destination = destination_[channel] * factor(equation.destination, channel);
    switch (equation.op) {
      case BlendOp::subtract: return source - destination;
      case BlendOp::reverse_subtract: return destination - source;
      case BlendOp::min: return std::min(source_[channel], destination_[channel]);
      case BlendOp::max: return std::max(source_[channel], destination_[channel]);
      case BlendOp::add: break;
    }
    return source + destination;
  }

  // The channels of the shader's colours that factors have read, as in PixelOutput::undefined.
  unsigned inputs_used() const { return used_; }

 private:
  static Color clamped(const FormatInfo& format, Color color) {
    if (format.numeric == Numeric::floating) return color;
    const float least = format.numeric == Numeric::snorm ? -1 : 0;
    for (float& value : color) value = value > least ? std::min(value, 1.0f) : least;
    return color;
  }

  float read(bool second, unsigned channel) {
    used_ |= 1 << (second * 4 + channel);
    return (second ? second_ : source_)[channel];
  }

  float factor(BlendFactor which, unsigned channel) {
    using enum BlendFactor;
    constexpr unsigned inverse = static_cast<unsigned>(zero) - static_cast<unsigned>(one);
    if (which >= zero)
      return 1 - factor(BlendFactor(static_cast<unsigned>(which) - inverse), channel);
    switch (which) {
      case source_color: return read(false, channel);
      case source_alpha: return read(false, alpha);
      case second_color: return read(true, channel);
      case second_alpha: return read(true, alpha);
      case destination_color: return destination_[channel];
      case destination_alpha: return destination_[alpha];
      case constant_color: return constant_[channel];
      case constant_alpha: return constant_[alpha];
      case source_alpha_saturate:
        return channel == alpha ? 1 : std::min(read(false, alpha), 1 - destination_[alpha]);
      default: return 1;
    }
  }

  Color source_, second_, constant_, destination_;
  unsigned used_ = 0;
};

unsigned channels_of(const FormatInfo& format) {
  unsigned mask = 0;
  for (unsigned i = 0; i < 4; ++i) mask |= (format.channels[i].bits != 0) << i;
  return mask;
}

bool test_depth(const DepthState& state, const Viewport& viewport, TexelPosition position,
                float depth) {
  if (!state.surface.contains(position)) return true;
  const Texel incoming =
      to_texel({std::min(std::max(depth, viewport.min_depth), viewport.max_depth)});
  if (state.test) {
    // Both sides are compared at the surface's precision.
    const FormatInfo& format = info_of(state.surface.format);
    uint8_t packed[16] = {};
    format.pack(incoming, packed);
    if (!passes(state.compare, to_color(format.unpack(packed))[0],
                to_color(state.surface.load(position))[0]))
      return false;
  }
  if (state.write) state.surface.store(position, incoming, 1);
  return true;
}

bool is_within_bounds(const DepthState& state, TexelPosition position) {
  if (!state.bounds || !state.surface.contains(position)) return true;
  const float stored = to_color(state.surface.load(position))[0];
  return stored >= (*state.bounds)[0] && stored <= (*state.bounds)[1];
}

// Works on the bits as the format stores them.
void apply_logic_op(uint8_t table, const FormatInfo& format, const Texel& color, uint8_t* memory,
                    unsigned write_mask) {
  if (format.numeric == Numeric::floating || format.numeric == Numeric::srgb)
    throw Trap("the simulator does not support logic operations on float or sRGB targets");
  uint8_t source[16] = {}, written[16] = {};
  format.pack(color, source);
  for_each_bit(write_mask, [&](unsigned channel) {
    const auto [offset, bits] = format.channels[channel];
    for (unsigned bit = offset; bit < offset + bits; ++bit) written[bit / 8] |= 1 << bit % 8;
  });
  for (unsigned i = 0; i < format.bytes; ++i) {
    uint8_t result = 0;
    for_each_bit(table, [&](unsigned row) {
      result |= (row & 2 ? source[i] : ~source[i]) & (row & 1 ? memory[i] : ~memory[i]);
    });
    memory[i] ^= (memory[i] ^ result) & written[i];
  }
}

uint8_t updated_stencil(StencilOp op, uint8_t stored, uint8_t reference) {
  switch (op) {
    case StencilOp::zero: return 0;
    case StencilOp::replace: return reference;
    case StencilOp::increment_clamped: return std::min(stored + 1, 0xFF);
    case StencilOp::decrement_clamped: return std::max(stored - 1, 0);
    case StencilOp::increment: return stored + 1;
    case StencilOp::decrement: return stored - 1;
    case StencilOp::invert: return ~stored;
    case StencilOp::keep: break;
  }
  return stored;
}

}  // namespace

bool test_depth_and_stencil(const Draw& draw, const Primitive& primitive, TexelPosition position,
                            float depth, std::optional<uint8_t> stencil_reference) {
  const DepthState& state = draw.depth;
  const Viewport& viewport = draw.raster.viewports[primitive.viewport];
  if (!is_within_bounds(state, position)) return false;
  if (!state.stencil.contains(position)) return test_depth(state, viewport, position, depth);

  const StencilFace& face = primitive.back_facing ? state.back : state.front;
  const uint8_t reference = stencil_reference.value_or(face.reference);
  uint8_t& stored = *state.stencil.address_of(position, 1);
  const bool stencil_passes =
      passes(face.compare, reference & face.test_mask, stored & face.test_mask);
  const bool both_pass = stencil_passes && test_depth(state, viewport, position, depth);
  const StencilOp op = both_pass        ? face.passes
                       : stencil_passes ? face.depth_fails
                                        : face.stencil_fails;
  stored ^= (stored ^ updated_stencil(op, stored, reference)) & face.write_mask;
  return both_pass;
}

void write_color(const Draw& draw, TexelPosition position, PixelOutput output,
                 const Options& options) {
  if (output.surface >= draw.fragment.surfaces.size())
    throw Trap(fmt::format("no render target is bound at binding table index {}", output.surface));
  const Surface& target = draw.fragment.surfaces[output.surface];
  if (!target.contains(position)) return;
  const FormatInfo& format = info_of(target.format);
  const BlendState& state = draw.blend[output.target];
  uint8_t* memory = target.address_of(position, format.bytes);

  if (draw.alpha_to_one && !format.is_integer()) {
    output.color[alpha] = format.one();
    output.undefined &= ~(1 << alpha);
  }
  Texel result = output.color;
  unsigned used = state.write_mask & channels_of(format);
  if (state.enabled && !state.logic_op && !format.is_integer()) {
    Blender blender(format, output, draw.blend_constant, to_color(format.unpack(memory)));
    for (unsigned i = 0; i < 4; ++i)
      if (used >> i & 1)
        result[i] =
            std::bit_cast<uint32_t>(blender.blend(i == alpha ? state.alpha : state.color, i));
    used |= blender.inputs_used();
  }
  if (options.trap_undefined && (output.undefined & used)) {
    throw Trap(fmt::format(
        "the {} of pixel ({}, {}) is undefined",
        std::array{"red", "green", "blue", "alpha"}[std::countr_zero(output.undefined & used) % 4],
        position.x, position.y));
  }
  state.logic_op ? apply_logic_op(*state.logic_op, format, result, memory, state.write_mask)
                 : format.pack(result, memory, state.write_mask);
}

}  // namespace genslc::sim
