#include "sim/draw.h"

#include <cmath>

#include "sim/eu/step.h"
#include "sim/pipeline/output_merger.h"
#include "sim/pipeline/setup.h"
#include "sim/pipeline/vertex_fetch.h"

namespace genslc::sim {
namespace {

// Gathers one primitive's quads into threads, and merges their results into the targets.
class PixelStage {
 public:
  PixelStage(const Draw& draw, const Primitive& primitive, const Options& options)
      : draw_(draw),
        primitive_(primitive),
        options_(options),
        sink_([this](std::span<const PixelOutput> outputs) { merge(outputs); }) {
    for (const auto& kernel : draw.fragment.kernels)
      capacity_ = std::max(capacity_, kernel->simd() / 4);
  }

  void add_quad(Quads::Corner corner, unsigned covered) {
    quads_.corners[count_] = corner;
    if (tests_early()) {
      for_each_bit(covered, [&](unsigned pixel) {
        if (!passes_depth(count_ * 4 + pixel, std::nullopt)) covered &= ~(1 << pixel);
      });
    }
    if (!covered || capacity_ == 0) return;
    quads_.lit |= covered << count_ * 4;
    if (++count_ == capacity_) flush();
  }

  void flush() {
    if (count_ == 0) return;
    tested_ = passed_ = tests_early() ? quads_.lit : 0;
    run_fragment_thread(draw_.fragment, narrowest_kernel(), primitive_, quads_, sink_, options_);
    quads_ = {};
    count_ = 0;
  }

 private:
  bool has_depth() const { return draw_.depth.test || draw_.depth.write; }
  bool tests_early() const {
    return has_depth() && (capacity_ == 0 || draw_.fragment.state.fragment.early_tests);
  }

  Kernel& narrowest_kernel() const {
    Kernel* best = nullptr;
    for (const auto& kernel : draw_.fragment.kernels)
      if (kernel->simd() >= count_ * 4 && (!best || kernel->simd() < best->simd()))
        best = kernel.get();
    return *best;
  }

  TexelPosition position_of(unsigned channel) const {
    return {int(quads_.x_of(channel)), int(quads_.y_of(channel)), int(primitive_.layer)};
  }

  bool passes_depth(unsigned channel, std::optional<float> computed) const {
    const TexelPosition at = position_of(channel);
    return test_depth(draw_, at,
                      computed ? *computed : primitive_.at(at.x + 0.5, at.y + 0.5).depth);
  }

  // A pixel is tested at its first write, and the outcome holds for the other targets.
  void merge(std::span<const PixelOutput> outputs) {
    for (const PixelOutput& output : outputs) {
      const uint32_t bit = 1u << output.channel;
      if (!(tested_ & bit) && (!has_depth() || passes_depth(output.channel, output.depth)))
        passed_ |= bit;
      tested_ |= bit;
      if (passed_ & bit) write_color(draw_, position_of(output.channel), output, options_);
    }
  }

  const Draw& draw_;
  const Primitive& primitive_;
  const Options& options_;
  const PixelSink sink_;
  unsigned capacity_ = 0;  // In quads; zero without a shader.
  unsigned count_ = 0;
  Quads quads_;
  uint32_t tested_ = 0, passed_ = 0;
};

}  // namespace

// Clipping leaves a guard band, so the viewport also acts as a scissor.
Rectangle drawable_area(const RasterState& raster) {
  if (raster.window_space) return raster.bounds;
  const auto edge = [&](unsigned axis, float side) -> int {
    const float at = raster.viewport.offset[axis] + side * std::abs(raster.viewport.scale[axis]);
    return std::ceil(std::clamp(at, 0.0f, 65535.0f) - 0.5f);
  };
  const Rectangle& bounds = raster.bounds;
  return {std::max(bounds.left, edge(0, -1)), std::max(bounds.top, edge(1, -1)),
          std::min(bounds.right, edge(0, 1)), std::min(bounds.bottom, edge(1, 1))};
}

void draw(const Draw& state, const Options& options) {
  const std::vector<Assembled> primitives =
      assemble_primitives(state.topology, state.vertex_count, state.raster.first_vertex_provokes);
  const Rectangle area = drawable_area(state.raster);
  for (uint32_t instance = 0; instance < state.instance_count; ++instance) {
    const std::vector<Vertex> vertices = shade_vertices(state, instance, options);
    if (state.raster.discard) continue;
    for (const Assembled& assembled : primitives) {
      const std::optional<Shape> shape = set_up(state, vertices, assembled, options);
      if (!shape) continue;
      PixelStage pixels(state, shape->primitive, options);
      rasterize(shape->outline, area,
                [&](Quads::Corner corner, unsigned covered) { pixels.add_quad(corner, covered); });
      pixels.flush();
    }
  }
}

}  // namespace genslc::sim
