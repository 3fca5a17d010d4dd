#include <algorithm>

#include "backend/gen/lower/texels.h"

namespace genslc::backend {
namespace {

using namespace passes;

enum class Encoding : uint8_t { unorm, snorm, small_float, integer };

struct Conversion {
  ImageFormat format;
  ImageFormat view;
  Encoding encoding;
  std::array<uint8_t, 4> bits;  // Zero for a channel that the format lacks.
};

using enum ImageFormat;
using enum Encoding;

// A view of r32ui holds all the channels, from bit 0 upwards; any other has one for each.
// clang-format off
constexpr Conversion conversions[] = {
    {rgba8,          rgba8ui,  unorm,       {8, 8, 8, 8}},
    {rg8,            rg8ui,    unorm,       {8, 8}},
    {r8,             r8ui,     unorm,       {8}},
    {rgba16,         rgba16ui, unorm,       {16, 16, 16, 16}},
    {rg16,           rg16ui,   unorm,       {16, 16}},
    {r16,            r16ui,    unorm,       {16}},
    {rgba8_snorm,    rgba8i,   snorm,       {8, 8, 8, 8}},
    {rg8_snorm,      rg8i,     snorm,       {8, 8}},
    {r8_snorm,       r8i,      snorm,       {8}},
    {rgba16_snorm,   rgba16i,  snorm,       {16, 16, 16, 16}},
    {rg16_snorm,     rg16i,    snorm,       {16, 16}},
    {r16_snorm,      r16i,     snorm,       {16}},
    {rgb10_a2,       r32ui,    unorm,       {10, 10, 10, 2}},
    {rgb10_a2ui,     r32ui,    integer,     {10, 10, 10, 2}},
    {r11f_g11f_b10f, r32ui,    small_float, {11, 11, 10}},
};
// clang-format on

const Conversion* conversion_of(ImageFormat format) {
  const auto* found = std::ranges::find(conversions, format, &Conversion::format);
  return found == std::end(conversions) ? nullptr : found;
}

Value decode(Builder& b, Value raw, Encoding encoding, unsigned bits) {
  switch (encoding) {
    case unorm: return b.fmul(b.convert(Op::u2f, Type::f32, raw), b.f32(1.0 / ((1 << bits) - 1)));
    case snorm: {
      const Value scaled =
          b.fmul(b.convert(Op::i2f, Type::f32, raw), b.f32(1.0 / ((1 << (bits - 1)) - 1)));
      return b.fmax(scaled, b.f32(-1));
    }
    // These have a half's exponent, no sign, and a shorter fraction.
    case small_float: return b.convert(Op::unpack_half, Type::f32, b.ishl(raw, b.i32(15 - bits)));
    default: return raw;
  }
}

}  // namespace

bool needs_image_lowering(const Shader& shader, Inst inst) {
  return inst.is(Op::image_load) && conversion_of(shader.resource(inst).format) != nullptr;
}

Value lower_image_load(Rewriter& b, const Shader& shader, Inst inst) {
  const Conversion& conversion = *conversion_of(shader.resource(inst).format);
  const Value texel =
      b.emit(Op::image_load, Type::i32.vector(4), {b.map(inst.operand(0)), b.map(inst.operand(1))},
             {inst.index(), static_cast<uint32_t>(conversion.view)});
  std::array<Value, max_rows> channels;
  for (unsigned i = 0, offset = 0; i < inst.type().rows; offset += conversion.bits[i++]) {
    const unsigned bits = conversion.bits[i];
    if (bits == 0) {
      channels[i] = b.f32(i == 3 ? 1 : 0);
      continue;
    }
    Value raw = b.extract(texel, conversion.view == r32ui ? 0 : i);
    if (conversion.view == r32ui)
      raw = b.alu(Op::ubitfield_extract, {raw, b.i32(offset), b.i32(bits)});
    channels[i] = decode(b, raw, conversion.encoding, bits);
  }
  return b.vec(std::span(channels).first(inst.type().rows));
}

}  // namespace genslc::backend
