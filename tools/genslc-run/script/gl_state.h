// The OpenGL state that scripts can reach.

#pragma once

#include "tools/genslc-run/script/framebuffers.h"
#include "tools/genslc-run/script/program.h"
#include "tools/genslc-run/script/uniforms.h"
#include "tools/genslc-run/script/vertices.h"

namespace genslc::tools {

using Matrix = std::array<float, 16>;  // Column by column.
inline constexpr Matrix identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

struct GlState {
  explicit GlState(sim::Extent size);

  Framebuffers framebuffers;
  sim::Color clear_color = {};
  float clear_depth = 1;
  bool depth_test = false;
  bool program_point_size = false;
  // Otherwise all elements of an array of samplers or images start at unit 0.
  bool has_binding_qualifiers = true;
  bool first_vertex_provokes = false;
  uint32_t patch_vertices = 3;
  // Off if no probe reads alpha, which a shader may then leave undefined.
  bool keeps_alpha = true;
  // Pixels outside this are not shaded, unless shading them writes memory.
  std::optional<sim::Rectangle> probed_area;
  sim::Color tolerance = {0.01F, 0.01F, 0.01F, 0.01F};

  ProgramKey key;
  Matrix projection = identity;  // The model-view matrix is always the identity.
  std::array<sim::Color, 8> clip_planes = {};

  Uniforms uniforms;
  Textures textures;
  Attributes attributes;
  std::map<uint32_t, std::vector<uint8_t>> storage_buffers, counter_buffers;  // By binding.
};

// Each runs a command of one kind, and returns false, having taken no word, for any other.
// They throw a Verdict to end the script.
bool run_state_command(Words& words, GlState& state);
bool run_probe(Words& words, const GlState& state);

// Whole blocks of pixels around all that the script probes. Nothing if it leaves the window.
std::optional<sim::Rectangle> probed_area(std::span<const driver::ShaderTest::Line> commands,
                                          sim::Extent window);

}  // namespace genslc::tools
