// Running a fragment shader on given quads of one primitive.
#pragma once

#include "sim/sample_positions.h"
#include "sim/vertex_thread.h"

namespace genslc::sim {

// What setup knows about a point, line or triangle: enough to interpolate at any position.
struct Primitive {
  // A linear function of the window position.
  struct Plane {
    double at_origin = 0, per_x = 0, per_y = 0;

    double at(double x, double y) const { return at_origin + per_x * x + per_y * y; }
  };
  // One component of an attribute. Its value is a0 + weight1 * delta1 + weight2 * delta2, and a
  // flat one has deltas of zero.
  struct Component {
    float delta1 = 0, delta2 = 0;
    uint32_t a0 = 0;  // The bits of a float, or of a flat integer.
    bool undefined = false;
  };
  // The payload's values at a position. Pixel centres are at half-integers.
  struct Sample {
    std::array<float, 2> perspective, linear;  // The weights of vertices 1 and 2.
    float depth, w;
  };

  std::array<Plane, 2> weights;  // Of vertices 1 and 2, without perspective.
  std::array<double, 3> depth = {};
  std::array<double, 3> inverse_w = {1, 1, 1};
  std::vector<std::array<Component, 4>> attributes;
  bool back_facing = false;
  unsigned layer = 0, viewport = 0;
  // What a setup kernel wrote, if one ran: a slot for each component. The planes' constant terms
  // are the values at `plane_origin`.
  Vertex planes;
  std::array<double, 2> plane_origin = {};

  Sample at(double x, double y) const;
};

// Lanes 4n to 4n+3 are the top left, top right, bottom left and bottom right of quad n.
struct Quads {
  struct Corner {
    uint16_t x = 0, y = 0;  // Both are even.
  };
  std::array<Corner, 8> corners;
  std::array<uint8_t, 2> pixel_size = {1, 1};  // Of the area that each lane shades.
  // A bit for each lane whose pixel is covered ("lit"). The other pixels of its quad are helper
  // pixels.
  uint32_t lit = 0;
  unsigned samples = 1;
  // For each lane, the samples that the primitive does not cover.
  std::array<uint16_t, 32> missed = {};
  // The sample of each quad, when the state shades per sample.
  std::array<uint8_t, 8> sample_ids = {};

  uint16_t coverage_of(unsigned channel) const { return ((1 << samples) - 1) & ~missed[channel]; }
  // The centre of a pixel that is wholly covered, and otherwise its first covered sample.
  SamplePosition centroid_of(unsigned channel) const;
  unsigned x_of(unsigned channel) const {
    return corners[channel / 4].x + (channel & 1) * pixel_size[0];
  }
  unsigned y_of(unsigned channel) const {
    return corners[channel / 4].y + (channel >> 1 & 1) * pixel_size[1];
  }
  // At a position in sixteenths, from the pixel's top left corner.
  Primitive::Sample interpolate(const Primitive& primitive, unsigned channel, int x, int y) const {
    return primitive.at(x_of(channel) + x * pixel_size[0] / 16.0,
                        y_of(channel) + y * pixel_size[1] / 16.0);
  }
};

// What one render target write says about one pixel that is lit and not discarded.
struct PixelOutput {
  uint8_t channel = 0;
  uint8_t surface = 0;    // In the binding table.
  uint8_t target = 0;     // Selects the blend state.
  uint8_t undefined = 0;  // A bit for each channel of `color`, and then of `second_color`.
  Texel color = {};
  Texel second_color = {};
  std::optional<float> depth;
  std::optional<uint8_t> stencil;
  // The alpha for alpha to coverage: the first target's if the write has it, and otherwise its own.
  std::optional<float> coverage_alpha;  // Empty if undefined.
  uint16_t sample_mask = 0xFFFF;
  bool has_null_target = false;  // Its colour goes nowhere.
};

// Called for each render target write. It may throw Trap, which then names the instruction.
using PixelSink = std::function<void(std::span<const PixelOutput>)>;

// Throws Trap.
void run_fragment_thread(const Shader& shader, Kernel& kernel, const Primitive& primitive,
                         const Quads& quads, const PixelSink& sink, const Options& options = {});

}  // namespace genslc::sim
