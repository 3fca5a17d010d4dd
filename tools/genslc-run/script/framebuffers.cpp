#include "tools/genslc-run/script/framebuffers.h"

#include "sim/sample_positions.h"

namespace genslc::tools {
namespace {

using sim::SurfaceType;

constexpr uint32_t largest_side = 4096;

sim::Surface read_texture(Words& words, const Textures& textures) {
  const sim::Surface surface = textures.binding(words.index(Textures::last_unit)).surface;
  if (surface.type != SurfaceType::d2) words.invalid();
  return surface;
}

sim::Surface read_slice(Words& words, const Textures& textures) {
  sim::Surface surface = read_texture(words, textures);
  if (words.integer() != 0) words.unknown();  // Only mipmap level 0 is supported.
  surface.level_origins[0].y += words.index(surface.extent.depth - 1) * surface.z_step.y;
  surface.extent.depth = 1;
  return surface;
}

sim::Color average(const sim::Surface& surface, sim::TexelPosition at) {
  sim::Color sum = {};
  for (at.sample = 0; at.sample < surface.samples; ++at.sample) {
    const sim::Color color = sim::to_color(surface.load(at));
    for (size_t c = 0; c < sum.size(); ++c)
      sum[c] += color[c] / static_cast<float>(surface.samples);
  }
  return sum;
}

}  // namespace

Framebuffers::Framebuffers(sim::Extent window_size)
    : window_(SurfaceType::d2, sim::Format::rgba8_unorm, window_size),
      depth_(SurfaceType::d2, sim::Format::r32_float, window_size),
      drawn_{window_.surface()},
      read_(window_.surface()) {}

std::vector<sim::Surface> Framebuffers::read_attachments(Words& words, const Textures& textures) {
  if (words.take("winsys")) return {window_.surface()};
  if (words.take("tex layered")) return {read_texture(words, textures)};
  if (words.take("tex slice 2DArray")) return {read_slice(words, textures)};
  if (words.take("ms")) {
    const sim::Format format = read_format(words);
    const sim::Extent size{words.index(largest_side), words.index(largest_side)};
    const unsigned samples = std::bit_ceil(words.index(sim::max_samples));
    if (size.width == 0 || size.height == 0) words.invalid();
    return {multisampled_.emplace_back(SurfaceType::d2, format, size, 1, false, samples).surface()};
  }
  if (!words.take("tex 2d")) words.unknown();
  std::vector<sim::Surface> attachments;
  do {
    attachments.push_back(read_texture(words, textures));
  } while (!words.peek().empty());
  return attachments;
}

void Framebuffers::bind(Words& words, const Textures& textures) {
  const bool only_draws = words.take("draw");
  const bool only_reads = !only_draws && words.take("read");
  const std::vector<sim::Surface> attachments = read_attachments(words, textures);
  if (!only_reads) drawn_ = attachments;
  if (!only_draws) read_ = attachments.front();
}

void Framebuffers::clear(const sim::Color& color, float depth) {
  for (const sim::Surface& attachment : drawn_) {
    const sim::Surface target = sim::samples_as_layers(attachment);
    const unsigned bytes = sim::info_of(target.format).bytes;
    for (int x = 0; x < static_cast<int>(target.extent.width); ++x) {
      target.store({x}, sim::to_texel(color));
    }
    const uint8_t* const first_row = target.address_of({}, bytes);
    for (int z = 0; z < static_cast<int>(target.extent.depth); ++z) {
      for (int y = z == 0; y < static_cast<int>(target.extent.height); ++y) {
        std::copy_n(first_row, target.extent.width * bytes, target.address_of({0, y, z}, bytes));
      }
    }
  }
  if (draws_to_window()) depth_.fill(sim::to_texel({depth}));
}

void Framebuffers::blit_color() const {
  for (const sim::Surface& attachment : drawn_) {
    const sim::Surface target = sim::samples_as_layers(attachment);
    for (int y = 0; y < static_cast<int>(read_.extent.height); ++y) {
      for (int x = 0; x < static_cast<int>(read_.extent.width); ++x) {
        for (int sample = 0; sample < static_cast<int>(attachment.samples); ++sample) {
          target.store({x, y, sample}, sim::to_texel(average(read_, {x, y})));
        }
      }
    }
  }
}

}  // namespace genslc::tools
