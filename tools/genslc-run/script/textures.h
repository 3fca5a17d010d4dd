// GL's texture units, and the standard textures that a script can ask for.

#pragma once

#include <map>

#include "frontend/glsl/compiler.h"
#include "tools/genslc-run/launch.h"
#include "tools/genslc-run/script/words.h"

namespace genslc::tools {

class Textures {
 public:
  // The `texture` and `texparameter` commands, after their first word.
  void create(Words& words);
  void set_parameter(Words& words);

  // A null surface if the unit is empty.
  Binding binding(uint32_t unit) const;
  // The mode that was set last. It is compiled into the shader.
  frontend::DepthTextureMode depth_mode() const { return depth_mode_; }

 private:
  struct Texture {
    sim::Image image;
    sim::SamplerState sampler;
  };

  Texture& add(uint32_t unit, sim::Image image);
  void create_rgbw(Words& words);
  void create_rgbw_row(Words& words);
  void create_rgbw_volume(Words& words);
  void create_checkerboard(Words& words);
  void create_miptree(Words& words);
  void create_depth(Words& words, sim::SurfaceType type, bool normalized);
  void set_depth_mode(Words& words);

  std::map<uint32_t, Texture> units_;
  uint32_t active_unit_ = 0;
  frontend::DepthTextureMode depth_mode_ = frontend::DepthTextureMode::luminance;
};

}  // namespace genslc::tools
