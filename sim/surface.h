// Buffers, textures, images and render targets: views of memory that someone else owns.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sim/format.h"

namespace genslc::sim {

enum class SurfaceType : uint8_t { null, buffer, d1, d2, d3, cube };
enum class Tiling : uint8_t { linear, x, y, w };
enum class Swizzle : uint8_t { zero, one, red = 4, green, blue, alpha };

inline constexpr unsigned max_levels = 15;

// `z` is a slice, a layer or a cube face (six for each cube, in the order +X -X +Y -Y +Z -Z).
struct TexelPosition {
  int x = 0, y = 0, z = 0, level = 0;
  unsigned sample = 0;  // Taken modulo the number of samples.
};

struct Extent {
  uint32_t width = 1, height = 1, depth = 1;
};

struct Surface {
  SurfaceType type = SurfaceType::null;  // A null surface reads as zeros and ignores writes.
  Format format = Format::raw;
  bool is_array = false;
  Extent extent;  // Of level 0. A buffer's width counts its elements; `depth` counts z.
  unsigned levels = 1;
  unsigned samples = 1;
  // Each sample has a slice of its own, unless the samples are interleaved, as in depth buffers.
  bool interleaved = false;
  // For multisample surfaces only. The simulator compresses nothing, but its sampler requires
  // `ld_mcs` as if it did.
  bool has_control_surface = false;
  std::array<Swizzle, 4> swizzle = {Swizzle::red, Swizzle::green, Swizzle::blue, Swizzle::alpha};

  uint16_t absent_levels = 0;  // A bit for each level of a sparse texture that has no memory.

  // The memory is one two-dimensional array of texels, in which each level and each z has an
  // origin.
  struct Point {
    uint32_t x = 0, y = 0;
  };
  std::span<uint8_t> memory;
  bool starts_on_oword =
      true;  // For a buffer: whether its GPU address is known to be a multiple of 16.
  Tiling tiling = Tiling::linear;
  uint32_t row_pitch = 0;  // In bytes. For a buffer, the distance between elements.
  std::array<Point, max_levels> level_origins = {};
  Point z_step;

  Extent extent_at(unsigned level) const {
    const auto shrink = [&](uint32_t size) { return std::max(size >> level, 1u); };
    return {shrink(extent.width), shrink(extent.height),
            type == SurfaceType::d3 ? shrink(extent.depth) : extent.depth};
  }
  bool contains(TexelPosition position) const;
  // The position must be inside the surface.
  uint8_t* address_of(TexelPosition position, unsigned texel_bytes) const;

  // Image access, without the swizzle. Outside the surface, loads give zeros and stores do nothing.
  Texel load(TexelPosition position) const;
  void store(TexelPosition position, const Texel& texel, unsigned channel_mask = 0xF) const;

  // The position that a shader's integer coordinates name. The layer of a 1D array is the second
  // coordinate.
  TexelPosition position_of(int u, int v, int r, int level = 0) const;
};

// A multisample surface as image messages need it: a 2D array whose z is layer * samples + sample.
Surface samples_as_layers(Surface surface);

// Views the same bytes in another format. If its texels are smaller, the surface becomes wider in
// proportion.
Surface viewed_as(Surface surface, Format format);

Surface buffer_surface(std::span<uint8_t> memory, Format format = Format::raw);

// A surface together with its memory, which starts as zeros.
class Image {
 public:
  Image(SurfaceType type, Format format, Extent extent, unsigned levels = 1, bool is_array = false,
        unsigned samples = 1);
  Image(Image&&) = default;
  Image& operator=(Image&&) = default;

  const Surface& surface() const { return surface_; }
  void fill(const Texel& texel);

 private:
  std::vector<uint8_t> memory_;
  Surface surface_;
};

}  // namespace genslc::sim
