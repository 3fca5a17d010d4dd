// GLSL to SPIR-V, with glslang.

#pragma once

#include <optional>
#include <span>

#include "frontend/diagnostic.h"
#include "frontend/spirv/import.h"

namespace genslc::frontend {

struct Source {
  std::string name;
  std::string text;
};

enum class Dialect : uint8_t {
  automatic,  // Vulkan, unless the #version is one that Vulkan does not have.
  vulkan,
  opengl,
};

// Where GL's shadow2D() and its kin put the result of a comparison.
enum class DepthTextureMode : uint8_t { luminance, intensity, alpha, red };

struct Define {
  std::string name;
  std::string value;
};

struct GlslOptions {
  Dialect dialect = Dialect::automatic;
  unsigned vulkan_minor_version = 1;
  std::vector<Define> defines;
  std::vector<std::string> include_directories;
  unsigned default_version = 110;  // For source without a #version. 100, 300, 310 and 320 are ES.
  // OpenGL source that fails under its own version is otherwise tried under newer ones.
  bool strict_version = false;
  bool line_information = true;
  DepthTextureMode depth_texture_mode = DepthTextureMode::luminance;  // For every texture.
};

struct SpirvModule {
  std::vector<uint32_t> words;
  ImportOptions import_options;  // What the source says and the module cannot.
};

// Compiles and links the one or more objects of a stage. Nothing comes back after an error.
std::optional<SpirvModule> compile_glsl(ir::Stage stage, std::span<const Source> objects,
                                        const GlslOptions& options, Diagnostics& diagnostics);

std::optional<std::string> preprocess_glsl(const Source& source, const GlslOptions& options,
                                           Diagnostics& diagnostics);

}  // namespace genslc::frontend
