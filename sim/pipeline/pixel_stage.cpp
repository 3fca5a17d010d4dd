#include "sim/pipeline/pixel_stage.h"

#include <cmath>
#include <map>

#include "sim/eu/step.h"
#include "sim/pipeline/output_merger.h"

namespace genslc::sim {
namespace {

using SampleMasks = std::array<uint16_t, 4>;  // For each pixel of a quad.

class PixelStage {
 public:
  PixelStage(const Draw& draw, const Primitive& primitive, DrawStatistics& statistics,
             const Options& options)
      : draw_(draw),
        state_(draw.fragment.state.fragment),
        primitive_(primitive),
        statistics_(statistics),
        options_(options),
        sink_([this](std::span<const PixelOutput> outputs) { merge(outputs); }),
        all_samples_(low_bits(draw.raster.samples)),
        quads_{.samples = draw.raster.samples} {
    for (const auto& kernel : draw.fragment.kernels)
      capacity_ = std::max(capacity_, kernel->simd() / 4);
    if (state_.coarse) quads_.pixel_size = draw.raster.pixel_size;
  }

  void add_quad(Quads::Corner corner, Coverage coverage) {
    const SampleMasks covered = by_pixel(coverage);
    SampleMasks alive = covered;
    for (unsigned pixel = 0; pixel < 4 && tests_early(); ++pixel)
      alive[pixel] =
          test({corner.x + int(pixel & 1), corner.y + int(pixel >> 1)}, alive[pixel], {});
    if (capacity_ == 0) return;
    if (state_.coarse) return add_to_coarse_quads(corner, alive);
    const SampleMasks& reported = state_.post_depth_coverage ? alive : covered;
    if (!state_.per_sample) return add_slot(corner, reported, alive, all_samples_);
    for_each_bit(all_samples_, [&](unsigned i) { add_slot(corner, reported, alive, 1 << i); });
    if (counts_samples()) flush();
  }

  void finish() {
    for (auto& [corner, lanes] : coarse_quads_) {
      SampleMasks lit{};
      for (unsigned lane = 0; lane < 4; ++lane) {
        lit[lane] = lanes[lane].empty() ? 0 : all_samples_;
        fine_pixels_[count_ * 4 + lane] = std::move(lanes[lane]);
      }
      add_slot({corner.first, corner.second}, lit, lit, all_samples_);
    }
    flush();
  }

 private:
  // One of the pixels that a coarse lane stands for.
  struct FinePixel {
    int x, y;
    uint16_t alive;
  };

  void add_to_coarse_quads(Quads::Corner corner, const SampleMasks& alive) {
    const auto [width, height] = quads_.pixel_size;
    for (unsigned pixel = 0; pixel < 4; ++pixel) {
      const int x = corner.x + int(pixel & 1), y = corner.y + int(pixel >> 1);
      if (alive[pixel] == 0) continue;
      auto& lanes = coarse_quads_[{x - x % (2 * width), y - y % (2 * height)}];
      lanes[x / width % 2 + y / height % 2 * 2].push_back({x, y, alive[pixel]});
    }
  }

  void flush() {
    if (quads_.lit == 0) count_ = 0;
    if (count_ == 0) return;
    tested_ = tests_early() ? quads_.lit : 0;
    statistics_.pixel_invocations += std::popcount(quads_.lit);
    run_fragment_thread(draw_.fragment, narrowest_kernel(), primitive_, quads_, sink_, options_);
    quads_.lit = count_ = 0;
  }

  // Whether a thread must hold consecutive samples of one quad, because the payload names only the
  // first.
  bool counts_samples() const { return state_.per_sample && !draw_.has(isa::Feature::sample_ids); }
  bool tests_early() const { return capacity_ == 0 || state_.early_tests; }

  SampleMasks by_pixel(Coverage coverage) const {
    SampleMasks masks = {};
    for (unsigned pixel = 0; pixel < 4; ++pixel) {
      for_each_bit(draw_.raster.sample_mask & all_samples_, [&](unsigned sample) {
        const unsigned tested = draw_.raster.multisample ? sample : 0;
        masks[pixel] |= (coverage >> (4 * tested + pixel) & 1) << sample;
      });
    }
    return masks;
  }

  // Adds a quad to the next thread, as four lanes that shade `samples`.
  void add_slot(Quads::Corner corner, const SampleMasks& covered, const SampleMasks& alive,
                uint16_t samples) {
    quads_.corners[count_] = corner;
    quads_.sample_ids[count_] = std::countr_zero(samples);
    for (unsigned pixel = 0; pixel < 4; ++pixel) {
      const unsigned channel = count_ * 4 + pixel;
      quads_.missed[channel] = ~covered[pixel];
      alive_[channel] = alive[pixel] & samples;
      quads_.lit |= uint32_t{alive_[channel] != 0} << channel;
    }
    if ((quads_.lit >> count_ * 4 || counts_samples()) && ++count_ == capacity_) flush();
  }

  Kernel& narrowest_kernel() const {
    Kernel* best = nullptr;
    for (const auto& kernel : draw_.fragment.kernels)
      if (kernel->simd() >= count_ * 4 && (!best || kernel->simd() < best->simd()))
        best = kernel.get();
    return *best;
  }

  // Returns the samples that pass.
  uint16_t test(TexelPosition at, uint16_t samples, const PixelOutput& output) {
    at.z = primitive_.layer;
    for_each_bit(draw_.depth.has_effect() ? samples : 0, [&](unsigned sample) {
      at.sample = sample;
      const auto [x, y] = sample_position(draw_.raster.multisample ? quads_.samples : 1, sample);
      const float depth =
          output.depth ? *output.depth : primitive_.at(at.x + x / 16.0, at.y + y / 16.0).depth;
      if (!test_depth_and_stencil(draw_, primitive_, at, depth, output.stencil))
        samples &= ~(1 << sample);
    });
    statistics_.samples_passed += std::popcount(samples);
    return samples;
  }

  float deciding_alpha(const PixelOutput& output) const {
    if (!output.coverage_alpha && options_.trap_undefined)
      throw Trap("the alpha that decides a pixel's coverage is undefined");
    return output.coverage_alpha.value_or(1);
  }

  bool passes_alpha_test(const PixelOutput& output) const {
    const auto [compare, reference, is_float] = draw_.alpha_test;
    if (compare == Compare::always) return true;
    const float alpha = draw_.alpha_to_one ? 1 : deciding_alpha(output);
    return passes(compare, is_float ? alpha : std::round(std::clamp(alpha, 0.0f, 1.0f) * 255) / 255,
                  reference);
  }

  // Without dithering.
  uint16_t alpha_coverage(const PixelOutput& output) const {
    if (!draw_.raster.alpha_to_coverage || state_.writes_sample_mask) return all_samples_;
    const float alpha = deciding_alpha(output);
    return alpha > 0 ? low_bits(std::lround(std::min(alpha, 1.0f) * quads_.samples)) : 0;
  }

  // A pixel is tested at its first write, and the outcome holds for the other targets.
  void merge(std::span<const PixelOutput> outputs) {
    for (const PixelOutput& output : outputs) {
      if (state_.coarse) {
        for (auto& [x, y, alive] : fine_pixels_[output.channel]) merge_pixel(output, {x, y}, alive);
      } else {
        merge_pixel(output, {int(quads_.x_of(output.channel)), int(quads_.y_of(output.channel))},
                    alive_[output.channel]);
      }
      tested_ |= 1u << output.channel;
    }
  }

  void merge_pixel(const PixelOutput& output, TexelPosition at, uint16_t& alive) {
    at.z = int(primitive_.layer);
    alive &= passes_alpha_test(output) ? output.sample_mask & alpha_coverage(output) : 0;
    if (!(tested_ >> output.channel & 1)) alive = test(at, alive, output);
    if (output.has_null_target) return;
    for_each_bit(alive, [&](unsigned sample) {
      at.sample = sample;
      write_color(draw_, at, output, options_);
    });
  }

  const Draw& draw_;
  const gen::FragmentState& state_;
  const Primitive& primitive_;
  DrawStatistics& statistics_;
  const Options& options_;
  const PixelSink sink_;
  const uint16_t all_samples_;
  unsigned capacity_ = 0;  // In quads; zero without a shader.
  unsigned count_ = 0;
  Quads quads_;
  std::array<uint16_t, 32> alive_ = {};  // The samples that each lane will write.
  uint32_t tested_ = 0;
  std::map<std::pair<uint16_t, uint16_t>, std::array<std::vector<FinePixel>, 4>> coarse_quads_;
  std::array<std::vector<FinePixel>, 32> fine_pixels_;
};

}  // namespace

void shade_pixels(const Draw& draw, const Shape& shape, DrawStatistics& statistics,
                  const Options& options) {
  PixelStage pixels(draw, shape.primitive, statistics, options);
  rasterize(shape.outline, shape.area, draw.raster.multisample ? draw.raster.samples : 1,
            std::bind_front(&PixelStage::add_quad, &pixels));
  pixels.finish();
}

}  // namespace genslc::sim
