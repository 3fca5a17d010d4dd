// SPIR-V to IR. Calls are inlined, so pointers and aggregates exist only inside the importer.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/shader.h"

namespace genslc::frontend {

struct Specialization {
  uint32_t id = 0;
  uint64_t bits = 0;
};

struct ImportOptions {
  std::string entry_point;         // Empty for the module's first.
  std::optional<ir::Stage> stage;  // Chooses among the entry points that the name leaves.
  std::vector<Specialization> specializations;
  bool opengl = false;  // The target's first row is the bottom one.
  // GL's enabled user clip planes. They apply to a vertex shader that writes no gl_ClipDistance.
  // They meet gl_ClipVertex, or failing that gl_Position.
  uint8_t clip_planes = 0;
  bool fine_derivatives = false;  // For dFdx, dFdy and fwidth, as under GL's hint GL_NICEST.
  // Those of gl_Color and gl_SecondaryColor that the source declares `smooth`. SPIR-V cannot say.
  std::vector<std::string> smooth_colors;
  // The source says `precise` somewhere. glslang marks only the sums and products that it covers.
  bool has_precise = false;
  bool is_all_invariant = false;  // Every output is.
  bool keep_unused_resources = false;
};

// Loose uniforms that the importer adds for GL state which the source does not name.
inline constexpr std::string_view target_height_uniform = "genslc_TargetHeight";
inline constexpr std::string_view clip_plane_uniform = "genslc_ClipPlane";  // And its number.

// GL numbers atomic counter buffers apart from storage buffers, so they get a set of their own.
inline constexpr uint32_t atomic_counter_set = 1;

// An ir::Error with the name of its file, which no Shader is left to give. Empty if unknown.
struct ImportError : ir::Error {
  ImportError(const ir::Error& error, std::string_view file_name) : Error(error), file(file_name) {}
  std::string file;
};

// Throws ImportError. Only a module that is valid is certain to give valid IR.
ir::Shader import_spirv(std::span<const uint32_t> words, const ImportOptions& options = {});

}  // namespace genslc::frontend
