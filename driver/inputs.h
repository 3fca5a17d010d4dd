// The inputs of a compile, and how their language and stage are determined.

#pragma once

#include <optional>
#include <string_view>

#include "frontend/glsl/compiler.h"
#include "frontend/link/linkage.h"

namespace genslc::driver {

// One source. It is GLSL, HLSL, an ARB program or IR text (recognised by their first line), binary
// SPIR-V (by its magic number) or SPIR-V assembly (by the suffix .spvasm).
struct Input {
  frontend::Source source;
  // Overrides the stage that the source or its name gives. For SPIR-V, it selects an entry
  // point.
  std::optional<ir::Stage> stage;
  bool is_glsl = false;            // Overrides the language that the file name implies.
  bool is_spirv_assembly = false;  // Likewise.
  // For SPIR-V. They add to Options::specializations.
  std::vector<frontend::Specialization> specializations;
  std::string entry_point;  // For SPIR-V or HLSL. Overrides Options::entry_point.
  // Replaces `stage` for one that has no machine code.
  std::optional<frontend::OtherStage> other_stage;
  bool is_hlsl = false;  // Forces HLSL, which the suffix .hlsl also selects.
  frontend::Linkage linkage = frontend::Linkage::neighbours;
};

bool is_spirv(const Input& input);
bool is_glsl(const Input& input);
bool is_hlsl(const Input& input);

// "vert", "tesc", "tese", "geom", "frag" or "comp".
std::string_view short_name(ir::Stage stage);
// Looks up a stage by its suffix or by one of glslc's long names, such as "tesscontrol" or
// "raygen".
std::optional<frontend::SourceStage> find_stage(std::string_view name);

// Returns the stage of a name such as "x.frag" or "x.frag.glsl", or nothing if that stage has no
// machine code.
std::optional<ir::Stage> stage_of_file(std::string_view name);
// Returns the stage that is set in the input, or else that of a `#pragma shader_stage`, or else
// that of the file name.
std::optional<frontend::SourceStage> stage_of_source(const Input& input);
// Like stage_of_source(), but returns nothing for a stage that has no machine code.
std::optional<ir::Stage> stage_of_glsl(const Input& input);

}  // namespace genslc::driver
