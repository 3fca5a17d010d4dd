#include "sim/format.h"

#include <fmt/core.h>

#include <cstring>

#include "sim/half.h"
#include "sim/trap.h"

namespace genslc::sim {
namespace {

using enum Format;
using enum Numeric;  // Its `uint` hides the C library's.

// A format with `count` channels of the same size, in a texel that has room for `slots` channels.
constexpr FormatInfo plain(Format format, Numeric numeric, unsigned count, unsigned bits,
                           unsigned slots = 0) {
  FormatInfo info{format, numeric, static_cast<uint8_t>(std::max(count, slots) * bits / 8)};
  for (unsigned i = 0; i < count; ++i)
    info.channels[i] = {static_cast<uint8_t>(i * bits), static_cast<uint8_t>(bits)};
  return info;
}

// clang-format off
constexpr FormatInfo formats[] = {
    plain(rgba32_float, floating, 4, 32), plain(rgba32_sint, sint, 4, 32),
    plain(rgba32_uint, uint, 4, 32),      plain(rgbx32_float, floating, 3, 32, 4),
    plain(rgb32_float, floating, 3, 32),  plain(rgb32_sint, sint, 3, 32),
    plain(rgb32_uint, uint, 3, 32),       plain(rg32_float, floating, 2, 32),
    plain(rg32_sint, sint, 2, 32),        plain(rg32_uint, uint, 2, 32),
    plain(r32_float, floating, 1, 32),    plain(r32_sint, sint, 1, 32),
    plain(r32_uint, uint, 1, 32),

    plain(rgba16_unorm, unorm, 4, 16),    plain(rgba16_snorm, snorm, 4, 16),
    plain(rgba16_sint, sint, 4, 16),      plain(rgba16_uint, uint, 4, 16),
    plain(rgba16_float, floating, 4, 16), plain(rgbx16_unorm, unorm, 3, 16, 4),
    plain(rgbx16_float, floating, 3, 16, 4),
    plain(rg16_unorm, unorm, 2, 16),      plain(rg16_snorm, snorm, 2, 16),
    plain(rg16_sint, sint, 2, 16),        plain(rg16_uint, uint, 2, 16),
    plain(rg16_float, floating, 2, 16),   plain(r16_unorm, unorm, 1, 16),
    plain(r16_snorm, snorm, 1, 16),       plain(r16_sint, sint, 1, 16),
    plain(r16_uint, uint, 1, 16),         plain(r16_float, floating, 1, 16),

    plain(rgba8_unorm, unorm, 4, 8),      plain(rgba8_srgb, srgb, 4, 8),
    plain(rgba8_snorm, snorm, 4, 8),      plain(rgba8_sint, sint, 4, 8),
    plain(rgba8_uint, uint, 4, 8),        plain(rgbx8_unorm, unorm, 3, 8, 4),
    plain(rgb8_unorm, unorm, 3, 8),       plain(rg8_unorm, unorm, 2, 8),
    plain(rg8_snorm, snorm, 2, 8),        plain(rg8_sint, sint, 2, 8),
    plain(rg8_uint, uint, 2, 8),          plain(r8_unorm, unorm, 1, 8),
    plain(r8_snorm, snorm, 1, 8),         plain(r8_sint, sint, 1, 8),
    plain(r8_uint, uint, 1, 8),           plain(raw, uint, 1, 8),

    plain(rgb8_snorm, snorm, 3, 8),       plain(rgb8_uint, uint, 3, 8),
    plain(rgb8_sint, sint, 3, 8),         plain(rgb16_float, floating, 3, 16),
    plain(rgb16_unorm, unorm, 3, 16),     plain(rgb16_snorm, snorm, 3, 16),
    plain(rgb16_uint, uint, 3, 16),       plain(rgb16_sint, sint, 3, 16),

    plain(rgba32_unorm, unorm, 4, 32),     plain(rgba32_snorm, snorm, 4, 32),
    plain(rgba32_sscaled, sscaled, 4, 32), plain(rgba32_uscaled, uscaled, 4, 32),
    plain(rgb32_unorm, unorm, 3, 32),      plain(rgb32_snorm, snorm, 3, 32),
    plain(rgb32_sscaled, sscaled, 3, 32),  plain(rgb32_uscaled, uscaled, 3, 32),
    plain(rg32_unorm, unorm, 2, 32),       plain(rg32_snorm, snorm, 2, 32),
    plain(rg32_sscaled, sscaled, 2, 32),   plain(rg32_uscaled, uscaled, 2, 32),
    plain(r32_unorm, unorm, 1, 32),        plain(r32_snorm, snorm, 1, 32),
    plain(r32_sscaled, sscaled, 1, 32),    plain(r32_uscaled, uscaled, 1, 32),
    plain(rgba16_sscaled, sscaled, 4, 16), plain(rgba16_uscaled, uscaled, 4, 16),
    plain(rgb16_sscaled, sscaled, 3, 16),  plain(rgb16_uscaled, uscaled, 3, 16),
    plain(rg16_sscaled, sscaled, 2, 16),   plain(rg16_uscaled, uscaled, 2, 16),
    plain(r16_sscaled, sscaled, 1, 16),    plain(r16_uscaled, uscaled, 1, 16),
    plain(rgba8_sscaled, sscaled, 4, 8),   plain(rgba8_uscaled, uscaled, 4, 8),
    plain(rgb8_sscaled, sscaled, 3, 8),    plain(rgb8_uscaled, uscaled, 3, 8),
    plain(rg8_sscaled, sscaled, 2, 8),     plain(rg8_uscaled, uscaled, 2, 8),
    plain(r8_sscaled, sscaled, 1, 8),      plain(r8_uscaled, uscaled, 1, 8),
    plain(rgbx8_srgb, srgb, 3, 8, 4),      plain(rgb8_srgb, srgb, 3, 8),

    {rgb10a2_snorm,   snorm,   4, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}},
    {rgb10a2_uscaled, uscaled, 4, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}},
    {rgb10a2_sscaled, sscaled, 4, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}},
    {rgb10a2_sint,    sint,    4, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}},
    {bgr10a2_snorm,   snorm,   4, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}}},
    {bgr10a2_uscaled, uscaled, 4, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}}},
    {bgr10a2_sscaled, sscaled, 4, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}}},
    {bgr10a2_sint,    sint,    4, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}}},
    {bgr10a2_uint,    uint,    4, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}}},
    {bgrx8_srgb,    srgb,     4, {{{16, 8}, {8, 8}, {0, 8}}}},
    {bgr10x2_unorm, unorm,    4, {{{20, 10}, {10, 10}, {0, 10}}}},
    {rgb9e5_float,  floating, 4, {{{0, 9}, {9, 9}, {18, 9}}}},
    {bgr5x1_unorm,  unorm,    2, {{{10, 5}, {5, 5}, {0, 5}}}},
    {a1bgr5_unorm,  unorm,    2, {{{11, 5}, {6, 5}, {1, 5}, {0, 1}}}},
    {abgr4_unorm,   unorm,    2, {{{12, 4}, {8, 4}, {4, 4}, {0, 4}}}},
    {l8_unorm,      unorm,    1, {{{0, 8}, {0, 8}, {0, 8}}}},
    {l8_srgb,       srgb,     1, {{{0, 8}, {0, 8}, {0, 8}}}},
    {la8_unorm,     unorm,    2, {{{0, 8}, {0, 8}, {0, 8}, {8, 8}}}},
    {la8_srgb,      srgb,     2, {{{0, 8}, {0, 8}, {0, 8}, {8, 8}}}},
    {i8_unorm,      unorm,    1, {{{0, 8}, {0, 8}, {0, 8}, {0, 8}}}},
    {l16_unorm,     unorm,    2, {{{0, 16}, {0, 16}, {0, 16}}}},
    {la16_unorm,    unorm,    4, {{{0, 16}, {0, 16}, {0, 16}, {16, 16}}}},
    {i16_unorm,     unorm,    2, {{{0, 16}, {0, 16}, {0, 16}, {0, 16}}}},
    {a16_unorm,     unorm,    2, {{{}, {}, {}, {0, 16}}}},
    {bgra8_unorm,   unorm,    4, {{{16, 8}, {8, 8}, {0, 8}, {24, 8}}}},
    {bgra8_srgb,    srgb,     4, {{{16, 8}, {8, 8}, {0, 8}, {24, 8}}}},
    {bgrx8_unorm,   unorm,    4, {{{16, 8}, {8, 8}, {0, 8}}}},
    {rgb10a2_unorm, unorm,    4, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}},
    {rgb10a2_uint,  uint,     4, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}},
    {bgr10a2_unorm, unorm,    4, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}}},
    {rg11b10_float, floating, 4, {{{0, 11}, {11, 11}, {22, 10}}}},
    {r24_unorm_x8,  unorm,    4, {{{0, 24}}}},
    {b5g6r5_unorm,  unorm,    2, {{{11, 5}, {5, 6}, {0, 5}}}},
    {bgr5a1_unorm,  unorm,    2, {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}}},
    {bgra4_unorm,   unorm,    2, {{{8, 4}, {4, 4}, {0, 4}, {12, 4}}}},
    {a8_unorm,      unorm,    1, {{{}, {}, {}, {0, 8}}}},
};
// clang-format on

constexpr auto formats_by_number = [] {
  std::array<const FormatInfo*, 512> table = {};
  for (const FormatInfo& info : formats) table[static_cast<size_t>(info.format)] = &info;
  return table;
}();

uint32_t mask_of(unsigned bits) { return ~0u >> (32 - bits); }

int32_t sign_extend(uint32_t value, unsigned bits) {
  return static_cast<int32_t>(value << (32 - bits)) >> (32 - bits);
}

// The smaller floats have no sign.
int mantissa_bits(unsigned bits) { return bits == 16 ? half_mantissa_bits : bits - 5; }

float srgb_to_linear(float value) {
  return value <= 0.04045f ? value / 12.92f : std::pow((value + 0.055f) / 1.055f, 2.4f);
}

float linear_to_srgb(float value) {
  return value <= 0.0031308f ? value * 12.92f : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
}

uint32_t decode_channel(Numeric numeric, unsigned bits, uint32_t stored) {
  const auto as_bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  const float largest = mask_of(bits);
  switch (numeric) {
    case unorm: return as_bits(stored / largest);
    case srgb: return as_bits(srgb_to_linear(stored / largest));
    case snorm: return as_bits(std::max(sign_extend(stored, bits) / ((largest - 1) / 2), -1.0f));
    case floating:
      return bits == 32 ? stored : as_bits(from_small_float(stored, mantissa_bits(bits)));
    case sint: return sign_extend(stored, bits);
    case sscaled: return as_bits(sign_extend(stored, bits));
    case uscaled: return as_bits(stored);
    case uint: break;
  }
  return stored;
}

// The exponent has a bias of 15, and all nine bits of the mantissa are a fraction.
uint32_t with_shared_exponent(uint32_t mantissa, int exponent) {
  return std::bit_cast<uint32_t>(std::ldexp(static_cast<float>(mantissa), exponent - 15 - 9));
}

uint32_t encode_unorm(float value, uint32_t largest) {
  return value > 0 ? static_cast<uint32_t>(std::min<double>(value, 1) * largest + 0.5) : 0;
}

uint32_t encode_channel(Numeric numeric, unsigned bits, uint32_t given) {
  const float value = std::bit_cast<float>(given);
  const uint32_t largest = mask_of(bits);
  const int32_t largest_signed = largest >> 1;
  switch (numeric) {
    case unorm: return encode_unorm(value, largest);
    case srgb: return encode_unorm(linear_to_srgb(value), largest);
    case snorm:
      return std::isnan(value) ? 0 : std::lrint(std::clamp(value, -1.0f, 1.0f) * largest_signed);
    case floating:
      if (bits == 32) return given;
      return bits < 16 && value <= 0 ? 0 : to_small_float(value, mantissa_bits(bits));
    case sint: return std::clamp<int32_t>(given, -largest_signed - 1, largest_signed);
    case sscaled:
    case uscaled: throw Trap("a scaled format cannot be written");
    case uint: break;
  }
  return std::min(given, largest);
}

Numeric numeric_of(const FormatInfo& info, unsigned channel) {
  return info.numeric == srgb && channel == 3 ? unorm : info.numeric;
}

void copy_texel(void* to, const void* from, unsigned bytes) {
  bytes == 4 ? std::memcpy(to, from, 4)
             : std::memcpy(to, from, bytes);  // A constant size is inlined.
}

}  // namespace

Texel FormatInfo::unpack(const uint8_t* memory) const {
  uint32_t words[4] = {};
  copy_texel(words, memory, bytes);
  Texel texel = {0, 0, 0, one()};
  for (unsigned i = 0; i < 4; ++i) {
    const auto [offset, bits] = channels[i];
    if (bits == 0) continue;
    const uint32_t stored = words[offset / 32] >> offset % 32 & mask_of(bits);
    texel[i] = format == rgb9e5_float ? with_shared_exponent(stored, words[0] >> 27)
                                      : decode_channel(numeric_of(*this, i), bits, stored);
  }
  return texel;
}

void FormatInfo::pack(const Texel& texel, uint8_t* memory, unsigned channel_mask) const {
  if (format == rgb9e5_float) throw Trap("a format with a shared exponent cannot be written");
  uint32_t words[4] = {};
  copy_texel(words, memory, bytes);
  for (unsigned i = 0; i < 4; ++i) {
    const auto [offset, bits] = channels[i];
    if (bits == 0 || !(channel_mask >> i & 1)) continue;
    const uint32_t stored = encode_channel(numeric_of(*this, i), bits, texel[i]) & mask_of(bits);
    uint32_t& word = words[offset / 32];
    word = (word & ~(mask_of(bits) << offset % 32)) | stored << offset % 32;
  }
  copy_texel(memory, words, bytes);
}

const FormatInfo& info_of(Format format) {
  const size_t number = static_cast<size_t>(format);
  if (number >= formats_by_number.size() || !formats_by_number[number])
    throw Trap(fmt::format("surface format {:#x} is not supported", number));
  return *formats_by_number[number];
}

}  // namespace genslc::sim
