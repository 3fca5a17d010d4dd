// What a script draws to and probes. Row 0 of a surface is the bottom one.

#pragma once

#include "tools/genslc-run/script/textures.h"

namespace genslc::tools {

class Framebuffers {
 public:
  explicit Framebuffers(sim::Extent window_size);

  // Runs the `fb` command, whose first word has been consumed.
  void bind(Words& words, const Textures& textures);
  void clear(const sim::Color& color, float depth);
  // Copies the read framebuffer to the draw framebuffer, and averages the samples of each pixel.
  void blit_color() const;

  std::span<const sim::Surface> targets() const { return drawn_; }
  const sim::Surface& drawn() const { return drawn_.front(); }
  const sim::Surface& read() const { return read_; }
  // Only the window has a depth buffer.
  const sim::Surface& depth() const { return depth_.surface(); }
  bool draws_to_window() const { return drawn().memory.data() == window_.surface().memory.data(); }

 private:
  std::vector<sim::Surface> read_attachments(Words& words, const Textures& textures);

  sim::Image window_, depth_;
  std::list<sim::Image> multisampled_;
  std::vector<sim::Surface> drawn_;
  sim::Surface read_;
};

}  // namespace genslc::tools
