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
  // GL_ARB_gl_spirv. It is stricter, and gives a module that an OpenGL driver accepts.
  opengl_spirv,
};

// Where GL's shadow2D() and the similar functions put the result of a comparison.
enum class DepthTextureMode : uint8_t { luminance, intensity, alpha, red };

struct Define {
  std::string name;
  std::optional<std::string> value;  // Without one, it undefines the name.
};

// The first binding that glslang assigns to one kind of resource. It is also added to the bindings
// in the source.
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
  std::optional<SourceStage> stage;  // If it is empty, the base applies to all stages.
  unsigned base = 0;
};

// The values of gl_Max... constants, by glslang's names for them.
using BuiltinLimits = std::map<std::string, int>;

struct GlslOptions {
  Dialect dialect = Dialect::automatic;
  unsigned vulkan_minor_version = 1;
  // The default is the newest that the environment has.
  std::optional<unsigned> spirv_minor_version;
  std::vector<Define> defines;
  // In OpenGL source these extensions get no macro, so that a shader takes the other arm of its
  // #ifdef.
  std::vector<std::string_view> missing_extensions;
  std::vector<std::string> include_directories;
  bool reads_files = true;                        // If false, no #include is found.
  std::function<void(const Source&)> on_include;  // May be called more than once for a file.
  // Is called once for each included file. After an error, it is also called for the files that the
  // preprocessor did not reach.
  std::function<void(const std::string& path)> on_open;
  unsigned default_version = 110;  // For source without a #version. 100, 300, 310 and 320 are ES.
  std::optional<Version> forced_version;
  // Turns off the retries under newer versions for OpenGL source that fails under its own.
  bool strict_version = false;
  bool line_information = true;
  bool embed_source = false;  // For debuggers that read SPIR-V.
  DepthTextureMode depth_texture_mode = DepthTextureMode::luminance;  // For every texture.
  BuiltinLimits limits;  // Only the limits that differ from the defaults.

  bool assign_bindings = false;
  bool assign_locations = false;
  std::vector<BindingBase> binding_bases;
  bool combine_samplers = false;  // Turns textures into sampled images, and removes samplers.
  bool hlsl_offsets = false;
  bool nan_clamp = false;  // min, max and clamp return the operand that is a number.
  HlslOptions hlsl;
};

}  // namespace genslc::frontend
