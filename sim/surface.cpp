#include "sim/surface.h"

#include <utility>

#include "sim/trap.h"

namespace genslc::sim {
namespace {

constexpr size_t tile_bytes = 4096;

// Puts a zero after each of three bits.
size_t spread(size_t bits) { return (bits & 1) | (bits & 2) << 1 | (bits & 4) << 2; }

// In an interleaved surface, each block of 2 by 2 pixels grows to hold one such block for each
// sample.
TexelPosition interleave(TexelPosition at, unsigned samples) {
  const int s = at.sample, bits = std::countr_zero(samples);
  at.x = (at.x & ~1) << (bits + 1) / 2 | (s & 4) | (s & 1) << 1 | (at.x & 1);
  at.y = (at.y & ~1) << bits / 2 | (s & 8) >> 1 | (s & 2) | (at.y & 1);
  return at;
}

// An X tile is 8 rows of 512 bytes. A Y tile is 8 columns, each 32 rows of 16 bytes. A W tile
// holds 64 by 64 stencil values in the room of a Y tile.
size_t offset_in_plane(Tiling tiling, size_t pitch, size_t byte, size_t row) {
  switch (tiling) {
    case Tiling::x:
      return row / 8 * 8 * pitch + byte / 512 * tile_bytes + row % 8 * 512 + byte % 512;
    case Tiling::y: return row / 32 * 32 * pitch + byte / 16 * 512 + row % 32 * 16 + byte % 16;
    case Tiling::w:
      return row / 64 * 32 * pitch + byte / 64 * tile_bytes + byte % 64 / 8 * 512 +
             row % 64 / 8 * 64 + spread(row % 8) * 2 + spread(byte % 8);
    case Tiling::linear: break;
  }
  return row * pitch + byte;
}

}  // namespace

bool Surface::contains(TexelPosition position) const {
  if (type == SurfaceType::null || static_cast<unsigned>(position.level) >= levels) return false;
  const Extent size = position.level == 0 ? extent : extent_at(position.level);
  return static_cast<uint32_t>(position.x) < size.width &&
         static_cast<uint32_t>(position.y) < size.height &&
         static_cast<uint32_t>(position.z) < size.depth;
}

uint8_t* Surface::address_of(TexelPosition position, unsigned texel_bytes) const {
  const Point origin = level_origins[position.level];
  position.sample &= samples - 1;
  if (interleaved) position = interleave(position, samples);
  const size_t slice = interleaved ? position.z : size_t{samples} * position.z + position.sample;
  const size_t x = origin.x + z_step.x * slice + position.x;
  const size_t y = origin.y + z_step.y * slice + position.y;
  const size_t offset = type == SurfaceType::buffer
                            ? x * row_pitch
                            : offset_in_plane(tiling, row_pitch, x * texel_bytes, y);
  if (offset + texel_bytes > memory.size()) throw Trap("a surface is larger than its memory");
  return &memory[offset];
}

Texel Surface::load(TexelPosition position) const {
  if (!contains(position)) return {};
  const FormatInfo& info = info_of(format);
  return info.unpack(address_of(position, info.bytes));
}

void Surface::store(TexelPosition position, const Texel& texel, unsigned channel_mask) const {
  if (!contains(position)) return;
  const FormatInfo& info = info_of(format);
  info.pack(texel, address_of(position, info.bytes), channel_mask);
}

TexelPosition Surface::position_of(int u, int v, int r, int level) const {
  switch (type) {
    case SurfaceType::buffer: return {u};
    case SurfaceType::d1: return {u, 0, is_array ? v : 0, level};
    case SurfaceType::d2: return {u, v, is_array ? r : 0, level};
    default: return {u, v, r, level};
  }
}

Surface samples_as_layers(Surface surface) {
  surface.extent.depth *= std::exchange(surface.samples, 1);
  surface.is_array = true;
  return surface;
}

Surface viewed_as(Surface surface, Format format) {
  const unsigned pieces = std::max(info_of(surface.format).bytes / info_of(format).bytes, 1);
  surface.format = format;
  surface.extent.width *= pieces;
  surface.level_origins[0].x *= pieces;
  surface.z_step.x *= pieces;
  if (surface.type == SurfaceType::buffer) surface.row_pitch /= pieces;
  return surface;
}

Surface buffer_surface(std::span<uint8_t> memory, Format format) {
  return {.type = SurfaceType::buffer,
          .format = format,
          .extent = {static_cast<uint32_t>(memory.size() / info_of(format).bytes)},
          .memory = memory,
          .row_pitch = info_of(format).bytes};
}

Image::Image(SurfaceType type, Format format, Extent extent, unsigned levels, bool is_array,
             unsigned samples)
    : surface_{.type = type,
               .format = format,
               .is_array = is_array,
               .extent = extent,
               .levels = levels,
               .samples = samples,
               .has_control_surface = samples > 1} {
  if (!std::has_single_bit(samples)) throw Trap("an image's sample count must be a power of two");
  if (levels == 0 || levels > max_levels) throw Trap("an image must have 1 to 15 levels");
  surface_.row_pitch = extent.width * info_of(format).bytes;
  for (unsigned level = 0; level < levels; ++level) {
    surface_.level_origins[level].y = surface_.z_step.y;
    surface_.z_step.y += surface_.extent_at(level).height;
  }
  memory_.resize(size_t{surface_.row_pitch} * surface_.z_step.y * extent.depth * samples);
  surface_.memory = memory_;
}

void Image::fill(const Texel& texel) {
  const FormatInfo& info = info_of(surface_.format);
  if (memory_.empty()) return;
  info.pack(texel, memory_.data());
  for (size_t done = info.bytes; done < memory_.size(); done *= 2)
    std::copy_n(memory_.begin(), std::min(done, memory_.size() - done), memory_.begin() + done);
}

}  // namespace genslc::sim
