// The OpenGL state that scripts can reach. Row 0 of a surface is the bottom one.

#pragma once

#include "tools/genslc-run/script/program.h"
#include "tools/genslc-run/script/textures.h"
#include "tools/genslc-run/script/uniforms.h"
#include "tools/genslc-run/script/vertices.h"

namespace genslc::tools {

using Matrix = std::array<float, 16>;  // Column by column.
inline constexpr Matrix identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

struct GlState {
  explicit GlState(sim::Extent size);

  sim::Image window, depth;
  std::optional<uint32_t> target_unit;  // The texture that is drawn to and probed, if any.
  sim::Color clear_color = {};
  float clear_depth = 1;
  bool depth_test = false;
  // Off if no probe reads alpha, which a shader may then leave undefined.
  bool keeps_alpha = true;
  sim::Color tolerance = {0.01F, 0.01F, 0.01F, 0.01F};

  ProgramKey key;
  Matrix projection = identity;  // The model-view matrix is always the identity.
  std::array<sim::Color, 8> clip_planes = {};

  Uniforms uniforms;
  Textures textures;
  Attributes attributes;
  std::map<uint32_t, std::vector<uint8_t>> storage_buffers, counter_buffers;  // By binding.

  sim::Surface target() const {
    return target_unit ? textures.binding(*target_unit).surface : window.surface();
  }
};

// Each runs a command of one kind, and returns false, having taken no word, for any other.
// They throw a Verdict to end the script.
bool run_state_command(Words& words, GlState& state);
bool run_probe(Words& words, const GlState& state);

}  // namespace genslc::tools
