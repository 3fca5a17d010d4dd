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
  uint8_t written_channels = 0xF;
  // Pixels outside this are not shaded, unless shading them writes memory.
  std::optional<sim::Rectangle> probed_area;
  sim::Color tolerance = {0.01F, 0.01F, 0.01F, 0.01F};

  ProgramKey key;
  Matrix projection = identity;  // The model-view matrix is always the identity.
  std::array<sim::Color, 8> clip_planes = {};

  Uniforms uniforms;
  const UniformLocations* uniform_locations = nullptr;
  // SPIR-V need not name a block's members, so the `block` commands say where the next one is.
  std::optional<uint32_t> block_binding;
  uint32_t block_element = 0;
  ir::Member block_member;
  Textures textures;
  Attributes attributes;
  // By binding. Uniform blocks that are set by name are not among them.
  std::map<uint32_t, std::vector<uint8_t>> uniform_buffers, storage_buffers, counter_buffers;
};

// Each runs a command of one kind, and returns false, having taken no word, for any other.
// They throw a Verdict to end the script.
bool run_state_command(Words& words, GlState& state);
bool run_probe(Words& words, const GlState& state);

// Whole blocks of pixels around all that the script probes. Nothing if it leaves the window.
std::optional<sim::Rectangle> probed_area(std::span<const driver::ShaderTest::Line> commands,
                                          sim::Extent window);

}  // namespace genslc::tools
