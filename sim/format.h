// How texels and vertex attributes are packed in memory.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace genslc::sim {

// Red, green, blue and alpha: integers for an integer format, and otherwise the bits of floats.
using Texel = std::array<uint32_t, 4>;
using Color = std::array<float, 4>;

constexpr Texel to_texel(const Color& color) { return std::bit_cast<Texel>(color); }
constexpr Color to_color(const Texel& texel) { return std::bit_cast<Color>(texel); }

// The values are the hardware's own numbers. Channels are named from the least significant bits.
// clang-format off
enum class Format : uint16_t {
  rgba32_float = 0x000, rgba32_sint = 0x001, rgba32_uint = 0x002, rgbx32_float = 0x006,
  rgb32_float = 0x040, rgb32_sint = 0x041, rgb32_uint = 0x042,
  rgba16_unorm = 0x080, rgba16_snorm = 0x081, rgba16_sint = 0x082, rgba16_uint = 0x083,
  rgba16_float = 0x084, rgbx16_unorm = 0x08E, rgbx16_float = 0x08F,
  rg32_float = 0x085, rg32_sint = 0x086, rg32_uint = 0x087,
  bgra8_unorm = 0x0C0, bgra8_srgb = 0x0C1, bgrx8_unorm = 0x0E9,
  rgb10a2_unorm = 0x0C2, rgb10a2_uint = 0x0C4, bgr10a2_unorm = 0x0D1, rg11b10_float = 0x0D3,
  rgba8_unorm = 0x0C7, rgba8_srgb = 0x0C8, rgba8_snorm = 0x0C9, rgba8_sint = 0x0CA,
  rgba8_uint = 0x0CB, rgbx8_unorm = 0x0EB,
  rg16_unorm = 0x0CC, rg16_snorm = 0x0CD, rg16_sint = 0x0CE, rg16_uint = 0x0CF, rg16_float = 0x0D0,
  r32_sint = 0x0D6, r32_uint = 0x0D7, r32_float = 0x0D8, r24_unorm_x8 = 0x0D9,
  b5g6r5_unorm = 0x100, bgr5a1_unorm = 0x102, bgra4_unorm = 0x104,
  rg8_unorm = 0x106, rg8_snorm = 0x107, rg8_sint = 0x108, rg8_uint = 0x109,
  r16_unorm = 0x10A, r16_snorm = 0x10B, r16_sint = 0x10C, r16_uint = 0x10D, r16_float = 0x10E,
  r8_unorm = 0x140, r8_snorm = 0x141, r8_sint = 0x142, r8_uint = 0x143, a8_unorm = 0x144,
  rgb8_unorm = 0x193, rgb8_snorm = 0x194, rgb8_uint = 0x1C8, rgb8_sint = 0x1C9,
  rgb16_float = 0x19B, rgb16_unorm = 0x19C, rgb16_snorm = 0x19D, rgb16_uint = 0x1B0,
  rgb16_sint = 0x1B1,
  rgbx8_srgb = 0x0EC, bgrx8_srgb = 0x0EA, rgb8_srgb = 0x1A8, bgr10x2_unorm = 0x0EE,
  bgr5x1_unorm = 0x11A, a1bgr5_unorm = 0x124, abgr4_unorm = 0x125, rgb9e5_float = 0x0ED,
  // Luminance is read as red, green and blue, and intensity as alpha too.
  l8_unorm = 0x146, l8_srgb = 0x14C, la8_unorm = 0x114, la8_srgb = 0x118, i8_unorm = 0x145,
  l16_unorm = 0x112, la16_unorm = 0x0DF, i16_unorm = 0x111, a16_unorm = 0x113,
  // Only vertices have the rest.
  rgba32_unorm = 0x003, rgba32_snorm, rgba32_sscaled = 0x007, rgba32_uscaled,
  rgb32_unorm = 0x043, rgb32_snorm, rgb32_sscaled, rgb32_uscaled,
  rg32_unorm = 0x08B, rg32_snorm, rg32_sscaled = 0x095, rg32_uscaled,
  r32_unorm = 0x0F1, r32_snorm, r32_sscaled = 0x0F8, r32_uscaled,
  rgba16_sscaled = 0x093, rgba16_uscaled, rgb16_sscaled = 0x19E, rgb16_uscaled,
  rg16_sscaled = 0x0F6, rg16_uscaled, r16_sscaled = 0x11E, r16_uscaled,
  rgba8_sscaled = 0x0F4, rgba8_uscaled, rgb8_sscaled = 0x195, rgb8_uscaled,
  rg8_sscaled = 0x11C, rg8_uscaled, r8_sscaled = 0x149, r8_uscaled,
  rgb10a2_snorm = 0x1B3, rgb10a2_uscaled, rgb10a2_sscaled, rgb10a2_sint,
  bgr10a2_snorm, bgr10a2_uscaled, bgr10a2_sscaled, bgr10a2_uint, bgr10a2_sint,
  raw = 0x1FF,  // A buffer of bytes.
};
// clang-format on

// A scaled channel stores an integer, and is read as a float.
enum class Numeric : uint8_t { unorm, snorm, srgb, floating, uint, sint, uscaled, sscaled };

struct FormatInfo {
  struct Channel {
    uint8_t offset = 0;
    uint8_t bits = 0;  // Zero if the format lacks the channel.
  };

  Format format;
  Numeric numeric;
  uint8_t bytes;
  std::array<Channel, 4> channels;

  bool is_integer() const { return numeric == Numeric::uint || numeric == Numeric::sint; }
  uint32_t one() const { return is_integer() ? 1 : std::bit_cast<uint32_t>(1.0f); }

  // Missing channels read as 0, 0, 0 and 1.
  Texel unpack(const uint8_t* memory) const;
  // Clamps and rounds. Bit 0 of the mask is red.
  void pack(const Texel& texel, uint8_t* memory, unsigned channel_mask = 0xF) const;
};

// Traps on a format that is not in the list above.
const FormatInfo& info_of(Format format);

}  // namespace genslc::sim
