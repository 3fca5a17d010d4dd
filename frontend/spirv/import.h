// Translates SPIR-V to IR. Calls are inlined, so pointers and aggregates exist only inside the
// importer.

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
  std::optional<ir::Stage> stage;  // Chooses among the entry points that match the name.
  std::vector<Specialization> specializations;
  // Applies OpenGL's conventions, such as that the render target's first row is the bottom one.
  bool opengl = false;
  // A mask of GL's enabled user clip planes. They apply to a vertex shader that writes no
  // gl_ClipDistance. The distances are computed from gl_ClipVertex, or failing that from
  // gl_Position.
  uint8_t clip_planes = 0;
  bool fine_derivatives = false;  // For dFdx, dFdy and fwidth, as under GL's hint GL_NICEST.
  // Lists gl_Color and gl_SecondaryColor if the source declares them `smooth`, which SPIR-V cannot
  // express.
  std::vector<std::string> smooth_colors;
  // Set if the source uses `precise` anywhere. glslang decorates only the sums and products that it
  // covers.
  bool has_precise = false;
  bool is_all_invariant = false;  // Makes every output invariant.
  bool keep_unused_resources = false;
};

// Loose uniforms that the importer adds for GL state which the source does not name.
inline constexpr std::string_view target_height_uniform = "genslc_TargetHeight";
// The plane's number follows.
inline constexpr std::string_view clip_plane_uniform = "genslc_ClipPlane";

// GL numbers the bindings of atomic counter buffers separately from those of storage buffers, so
// they get their own set.
inline constexpr uint32_t atomic_counter_set = 1;

// An ir::Error with the name of its file, because a failed import leaves no Shader in which to look
// the name up. The name is empty if it is unknown.
struct ImportError : ir::Error {
  ImportError(const ir::Error& error, std::string_view file_name) : Error(error), file(file_name) {}
  std::string file;
};

// Throws ImportError. The IR is guaranteed to be valid only if the module is.
ir::Shader import_spirv(std::span<const uint32_t> words, const ImportOptions& options = {});

}  // namespace genslc::frontend
