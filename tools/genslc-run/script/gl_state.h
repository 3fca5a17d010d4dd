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
  // If this is false, all elements of an array of samplers or images start at unit 0.
  bool has_binding_qualifiers = true;
  bool first_vertex_provokes = false;
  uint32_t patch_vertices = 3;
  uint8_t written_channels = 0xF;
  // Pixels outside this area are not shaded, unless the shader writes memory.
  std::optional<sim::Rectangle> probed_area;
  sim::Color tolerance = {0.01F, 0.01F, 0.01F, 0.01F};

  ProgramKey key;
  Matrix projection = identity;  // The model-view matrix is always the identity.
  std::array<sim::Color, 8> clip_planes = {};

  Uniforms uniforms;
  const UniformLocations* uniform_locations = nullptr;
  // SPIR-V need not name a block's members, so the `block` commands say where the next `uniform`
  // command writes.
  std::optional<uint32_t> block_binding;
  uint32_t block_element = 0;
  ir::Member block_member;
  Textures textures;
  Attributes attributes;
  // Indexed by binding. Uniform blocks whose members are set by name are in `uniforms` instead.
  std::map<uint32_t, std::vector<uint8_t>> uniform_buffers, storage_buffers, counter_buffers,
      capture_buffers;
};

// Each runs one kind of command. For any other command, it consumes no word and returns false. Each
// throws a Verdict to end the script.
bool run_state_command(Words& words, GlState& state);
bool run_probe(Words& words, const GlState& state);

// Returns the bounding box of all probed pixels, rounded out to blocks of pixels. Returns nothing
// if the whole framebuffer must be shaded, as when the script binds another one or probes depth.
std::optional<sim::Rectangle> probed_area(std::span<const driver::ShaderTest::Line> commands,
                                          sim::Extent window);

}  // namespace genslc::tools
