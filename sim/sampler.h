// Texture sampling, as functions of one lane's parameters. The sampler unit calls these, and so can
// a reference interpreter.
#pragma once

#include <limits>
#include <optional>

#include "sim/surface.h"

namespace genslc::sim {

enum class Filter : uint8_t { nearest, linear };
enum class MipFilter : uint8_t { none, nearest, linear };

// `half_border` is OpenGL's GL_CLAMP.
enum class Wrap : uint8_t { repeat, mirror, clamp, border, mirror_once, half_border };

// In OpenGL's order. A test passes if `incoming OP stored`.
enum class Compare : uint8_t {
  never,
  less,
  equal,
  less_equal,
  greater,
  not_equal,
  greater_equal,
  always
};

bool passes(Compare compare, float incoming, float stored);

struct SamplerState {
  Filter min_filter = Filter::nearest;
  Filter mag_filter = Filter::nearest;
  MipFilter mip_filter = MipFilter::none;
  std::array<Wrap, 3> wrap = {Wrap::repeat, Wrap::repeat, Wrap::repeat};
  bool normalized = true;  // Rectangle textures take coordinates in texels.
  bool seamless_cube = true;
  Compare compare = Compare::less_equal;  // Used only by requests that have a reference.
  float lod_bias = 0;
  float min_lod = 0;
  float max_lod = 14;
  Texel border = {};
};

struct Gradients {
  std::array<float, 3> dx = {}, dy = {};
};

struct SampleRequest {
  // As in GLSL: an array's layer follows the last coordinate.
  std::array<float, 4> coordinates = {};
  std::array<int, 3> offset = {};
  std::optional<float> reference;  // Makes this a shadow lookup, whose result is in every channel.

  // The level of detail is `lod`, plus that of the gradients if there are any. For a lookup with
  // implicit gradients, they are the differences from the quad's top left pixel to its neighbours.
  std::optional<Gradients> gradients;
  float lod = 0;
  float min_lod = -std::numeric_limits<float>::infinity();
};

Texel sample(const Surface& surface, const SamplerState& sampler, const SampleRequest& request);

// One channel of the four texels that a linear filter would read, in textureGather's order.
Texel gather(const Surface& surface, const SamplerState& sampler, const SampleRequest& request,
             unsigned channel);

// A bit for each level that sample() reads.
unsigned levels_read(const Surface& surface, const SamplerState& sampler,
                     const SampleRequest& request);

// texelFetch: Surface::load with the swizzle.
Texel fetch(const Surface& surface, TexelPosition position);

// textureQueryLod: the level that a lookup would read, and the unclamped level of detail.
std::array<float, 2> query_lod(const Surface& surface, const SamplerState& sampler,
                               const SampleRequest& request);

// textureSize, and in the last channel the number of levels.
Texel query_size(const Surface& surface, unsigned level);

}  // namespace genslc::sim
