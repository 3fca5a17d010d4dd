#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/glsl/hlsl_options.h"

namespace genslc::frontend {

struct Source {
  std::string name;
  std::string text;
};

struct Version {
  unsigned number = 0;
  bool compatibility = false;

  bool is_es() const { return number == 100 || (number >= 300 && number <= 320); }
  bool exists_in_vulkan() const { return number >= (is_es() ? 310 : 140) && !compatibility; }
};

enum class Dialect : uint8_t {
  automatic,  // Vulkan, unless the #version is one that Vulkan does not have.
  vulkan,
  opengl,
  opengl_spirv,  // GL_ARB_gl_spirv: stricter, and gives a module that an OpenGL driver takes.
};

// Where GL's shadow2D() and its kin put the result of a comparison.
enum class DepthTextureMode : uint8_t { luminance, intensity, alpha, red };

struct Define {
  std::string name;
  std::optional<std::string> value;  // Without one, it undefines the name.
};

// The first binding that glslang gives to one kind of resource, and adds to those in the source.
struct BindingBase {
  enum class Kind : uint8_t {
    sampler,
    texture,
    image,
    uniform_buffer,
    storage_buffer,
    unordered_access_view
  };

  Kind kind;
  std::optional<SourceStage> stage;  // Otherwise all.
  unsigned base = 0;
};

// The values of gl_Max... constants, by glslang's names for them.
using BuiltinLimits = std::map<std::string, int>;

struct GlslOptions {
  Dialect dialect = Dialect::automatic;
  unsigned vulkan_minor_version = 1;
  std::optional<unsigned> spirv_minor_version;  // Otherwise the newest that the environment has.
  std::vector<Define> defines;
  // OpenGL source finds no macro for these, so that it takes the other arm of its #ifdef.
  std::vector<std::string_view> missing_extensions;
  std::vector<std::string> include_directories;
  bool reads_files = true;                        // Otherwise no #include is found.
  std::function<void(const Source&)> on_include;  // May see a file more than once.
  // Sees each included file once. After an error, it also sees those that were not reached.
  std::function<void(const std::string& path)> on_open;
  unsigned default_version = 110;  // For source without a #version. 100, 300, 310 and 320 are ES.
  std::optional<Version> forced_version;
  // OpenGL source that fails under its own version is otherwise tried under newer ones.
  bool strict_version = false;
  bool line_information = true;
  bool embed_source = false;  // For debuggers that read SPIR-V.
  DepthTextureMode depth_texture_mode = DepthTextureMode::luminance;  // For every texture.
  BuiltinLimits limits;                                               // Those that are changed.

  bool assign_bindings = false;
  bool assign_locations = false;
  std::vector<BindingBase> binding_bases;
  bool combine_samplers = false;  // Textures become sampled images, and samplers go.
  bool hlsl_offsets = false;
  bool nan_clamp = false;  // min, max and clamp return the operand that is a number.
  HlslOptions hlsl;
};

}  // namespace genslc::frontend
