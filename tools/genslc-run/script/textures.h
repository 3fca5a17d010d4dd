// GL's texture units, and the standard textures that a script can ask for.

#pragma once

#include <list>
#include <map>

#include "frontend/glsl/compiler.h"
#include "passes/lower/emulated_state.h"
#include "tools/genslc-run/launch.h"
#include "tools/genslc-run/script/words.h"

namespace genslc::tools {

// Returns GL_RGBA8 if the line has no more words.
sim::Format read_format(Words& words);

class Textures {
 public:
  static constexpr uint32_t last_unit = 255;

  // These run the `texture`, `texparameter` and `image texture` commands, whose names have been
  // consumed.
  void create(Words& words);
  void set_parameter(Words& words);
  void bind_image(Words& words);

  // Each returns a null surface if the unit is empty.
  Binding binding(uint32_t unit) const;
  Binding image_binding(uint32_t unit) const;
  // Returns the unit's parameters that a shader must emulate on this target. The caller fills in
  // the texture's name.
  passes::TextureState emulation(uint32_t unit, const isa::Target& target) const;
  // The mode that was set last. It is compiled into the shader.
  frontend::DepthTextureMode depth_mode() const { return depth_mode_; }

 private:
  static constexpr uint32_t last_level = 1000;

  struct LevelRange {
    uint32_t base = 0, max = last_level;
  };

  Binding& add(uint32_t unit, sim::Image image);
  void create_rgbw(Words& words);
  void create_integers(Words& words);
  void create_rgbw_row(Words& words);
  void create_rgbw_volume(Words& words);
  void create_tiles(Words& words, bool is_checkerboard);
  void create_array(Words& words);
  void create_miptree(Words& words);
  enum class Depth : uint8_t { plain, array, rectangle };
  void create_depth(Words& words, sim::SurfaceType type, Depth kind);
  void set_depth_mode(Words& words);

  // Images are never freed, because a framebuffer or an image unit may still use one after its
  // texture unit is rebound.
  std::list<sim::Image> images_;
  std::map<uint32_t, Binding> units_, image_units_;
  std::map<uint32_t, LevelRange> level_ranges_;  // By unit.
  uint32_t active_unit_ = 0;
  frontend::DepthTextureMode depth_mode_ = frontend::DepthTextureMode::luminance;
};

}  // namespace genslc::tools
