// What there is to compile, and which stage each piece is for.

#pragma once

#include <optional>
#include <string_view>

#include "frontend/glsl/compiler.h"
#include "frontend/link/linkage.h"

namespace genslc::driver {

// GLSL, HLSL, an ARB program (known by its header), binary SPIR-V (by its magic number) or SPIR-V
// assembly (by the suffix .spvasm).
struct Input {
  frontend::Source source;
  std::optional<ir::Stage>
      stage;             // Overrides what the source and its name say, or picks an entry point.
  bool is_glsl = false;  // Overrides what its name says.
  bool is_spirv_assembly = false;                         // So does this.
  std::vector<frontend::Specialization> specializations;  // For SPIR-V, beside those of all inputs.
  std::string entry_point;  // Of SPIR-V or HLSL. Overrides that of all inputs.
  std::optional<frontend::OtherStage> other_stage;  // In place of `stage`.
  bool is_hlsl = false;  // Whatever its name says. The suffix .hlsl says so too.
  frontend::Linkage linkage = frontend::Linkage::neighbours;
};

bool is_spirv(const Input& input);
bool is_glsl(const Input& input);
bool is_hlsl(const Input& input);

// "vert", "tesc", "tese", "geom", "frag" or "comp".
std::string_view short_name(ir::Stage stage);
// From a suffix or one of glslc's long names, such as "tesscontrol" or "raygen".
std::optional<frontend::SourceStage> find_stage(std::string_view name);

// From "x.frag" or "x.frag.glsl". Nothing for a stage that gets no machine code.
std::optional<ir::Stage> stage_of_file(std::string_view name);
// The given stage, or that of a `#pragma shader_stage`, or that of the name.
std::optional<frontend::SourceStage> stage_of_source(const Input& input);
// The same, if it is one that gets machine code.
std::optional<ir::Stage> stage_of_glsl(const Input& input);

}  // namespace genslc::driver
