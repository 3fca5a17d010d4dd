// Loads from storage images whose format the data port cannot read.

#include <algorithm>

#include "backend/gen/lower/texels.h"

namespace genslc::backend {
namespace {

using namespace passes;
using isa::Feature;

enum class ChannelKind : uint8_t { unorm, snorm, real, sint, whole };

struct Texel {
  ImageFormat format;
  ChannelKind encoding;
  std::array<uint8_t, 4> bits;  // From bit 0 upwards; zero for a channel that the format lacks.

  unsigned size() const { return bits[0] + bits[1] + bits[2] + bits[3]; }
  unsigned channels() const { return 4 - std::ranges::count(bits, 0); }
  bool is_packed() const { return bits[0] % 8 != 0; }
  bool is_signed() const { return encoding == ChannelKind::snorm || encoding == ChannelKind::sint; }
};

using enum ImageFormat;
using enum ChannelKind;

// clang-format off
constexpr std::array<uint8_t, 4> four32{32, 32, 32, 32}, two32{32, 32}, one32{32};
constexpr std::array<uint8_t, 4> four16{16, 16, 16, 16}, two16{16, 16}, one16{16};
constexpr std::array<uint8_t, 4> four8{8, 8, 8, 8},      two8{8, 8},    one8{8};
constexpr Texel texels[] = {
    {rgba32f,      real,  four32}, {rg32f,      real,  two32}, {r32f,      real,  one32},
    {rgba32i,      sint,  four32}, {rg32i,      sint,  two32}, {r32i,      sint,  one32},
    {rgba32ui,     whole, four32}, {rg32ui,     whole, two32}, {r32ui,     whole, one32},
    {rgba16f,      real,  four16}, {rg16f,      real,  two16}, {r16f,      real,  one16},
    {rgba16,       unorm, four16}, {rg16,       unorm, two16}, {r16,       unorm, one16},
    {rgba16_snorm, snorm, four16}, {rg16_snorm, snorm, two16}, {r16_snorm, snorm, one16},
    {rgba16i,      sint,  four16}, {rg16i,      sint,  two16}, {r16i,      sint,  one16},
    {rgba16ui,     whole, four16}, {rg16ui,     whole, two16}, {r16ui,     whole, one16},
    {rgba8,        unorm, four8},  {rg8,        unorm, two8}, {r8,        unorm, one8},
    {rgba8_snorm,  snorm, four8},  {rg8_snorm,  snorm, two8}, {r8_snorm,  snorm, one8},
    {rgba8i,       sint,  four8},  {rg8i,       sint,  two8}, {r8i,       sint,  one8},
    {rgba8ui,      whole, four8},  {rg8ui,      whole, two8}, {r8ui,      whole, one8},
    {rgb10_a2,       unorm, {10, 10, 10, 2}},
    {rgb10_a2ui,     whole, {10, 10, 10, 2}},
    {r11f_g11f_b10f, real,  {11, 11, 10}},
};
// clang-format on

const Texel& texel_of(ImageFormat format) {
  return *std::ranges::find(texels, format, &Texel::format);
}

bool can_read(const isa::Target& target, const Texel& texel) {
  if (texel.is_packed()) return false;
  if (texel.bits == one32) return true;
  if (texel.encoding <= snorm) return target.has(Feature::typed_read_normalised);
  return target.has(Feature::typed_read_plain) ||
         (texel.encoding == whole && texel.bits[0] < 32 && target.has(Feature::typed_read_small));
}

// Picks a format that the data port can read, to view the same bytes in. The best has the same
// channels. With a smaller texel, the view is so many times wider than the image.
const Texel& view_of(const isa::Target& target, const Texel& texel) {
  for (const ChannelKind encoding : {texel.is_signed() ? sint : whole, whole}) {
    for (const Texel& view : texels) {
      if (view.encoding == encoding && view.bits == texel.bits && can_read(target, view))
        return view;
    }
  }
  if (texel.size() < 32) return texel_of(texel.size() == 8 ? r8ui : r16ui);
  return texel_of(texel.size() > 32 && can_read(target, texel_of(rgba16ui)) ? rgba16ui : r32ui);
}

// The view's channels that cover one texel.
std::vector<Value> read_view(Rewriter& b, Inst load, const Texel& view, unsigned reads) {
  constexpr int beyond_any_width = 1 << 28;
  const Value coordinate = b.map(load.operand(1));
  ImageLoadDetail detail = ImageLoadDetail::unpack(load.detail());
  detail.view = static_cast<uint16_t>(view.format);
  std::vector<Value> pieces;
  for (unsigned read = 0; read < reads; ++read) {
    Value at = coordinate;
    if (reads > 1) {
      const Value x = b.alu(Op::umin, {b.extract(coordinate, 0), b.i32(beyond_any_width)});
      at = b.insert(coordinate, 0, b.iadd(b.imul(x, b.i32(reads)), b.i32(read)));
    }
    const Value loaded = b.emit(Op::image_load, Type::i32.vector(4), {b.map(load.operand(0)), at},
                                {load.index(), detail.pack()});
    for (unsigned i = 0; i < view.channels(); ++i) pieces.push_back(b.extract(loaded, i));
  }
  return pieces;
}

Value field_of(Builder& b, std::span<const Value> pieces, const Texel& view, unsigned offset,
               unsigned bits, bool is_signed) {
  const unsigned each = view.bits[0];
  const Value first = pieces[offset / each];
  if (bits > each) return b.ior(b.ishl(pieces[offset / each + 1], b.i32(each)), first);
  if (bits == 32 || (bits == each && is_signed == view.is_signed())) return first;
  return b.alu(is_signed ? Op::ibitfield_extract : Op::ubitfield_extract,
               {first, b.i32(offset % each), b.i32(bits)});
}

Value decode(Builder& b, Value raw, ChannelKind encoding, unsigned bits) {
  switch (encoding) {
    case unorm: return b.fmul(b.convert(Op::u2f, Type::f32, raw), b.f32(1.0 / ((1 << bits) - 1)));
    case snorm: {
      const Value scaled =
          b.fmul(b.convert(Op::i2f, Type::f32, raw), b.f32(1.0 / ((1 << (bits - 1)) - 1)));
      return b.fmax(scaled, b.f32(-1));
    }
    case real:
      if (bits == 32) return b.convert(Op::bitcast, Type::f32, raw);
      // The smallest have a half's exponent, no sign, and a shorter fraction.
      return b.convert(Op::unpack_half, Type::f32,
                       bits == 16 ? raw : b.ishl(raw, b.i32(15 - bits)));
    default: return raw;
  }
}

}  // namespace

bool needs_image_lowering(const isa::Target& target, const Shader& shader, Inst inst) {
  if (!inst.is(Op::image_load)) return false;
  const ImageFormat format = shader.resource(inst).format;
  return format != unknown && !can_read(target, texel_of(format));
}

Value lower_image_load(Rewriter& b, const isa::Target& target, const Shader& shader, Inst inst) {
  const Texel& texel = texel_of(shader.resource(inst).format);
  const Texel& view = view_of(target, texel);
  std::vector<Value> pieces = read_view(b, inst, view, texel.size() / view.size());
  // A port that reads only dwords gives the following texels too.
  if (!can_read(target, view)) pieces[0] = b.iand(pieces[0], b.i32((1 << view.size()) - 1));
  std::array<Value, max_rows> channels;
  for (unsigned i = 0, offset = 0; i < inst.type().rows; offset += texel.bits[i++]) {
    const unsigned bits = texel.bits[i];
    const int absent = i == 3 ? 1 : 0;
    channels[i] = bits != 0 ? decode(b, field_of(b, pieces, view, offset, bits, texel.is_signed()),
                                     texel.encoding, bits)
                  : inst.type().is_float() ? b.f32(absent)
                                           : b.i32(absent);
  }
  return b.vec(std::span(channels).first(inst.type().rows));
}

}  // namespace genslc::backend
