#pragma once

#include "backend/pipeline_key.h"
#include "ir/shader.h"

namespace genslc::driver {

// The loose uniforms that hold the default tessellation levels in a pass-through control stage.
// They are a vec4 and a vec2.
inline constexpr std::string_view default_outer_levels_uniform = "genslc_TessLevelOuter";
inline constexpr std::string_view default_inner_levels_uniform = "genslc_TessLevelInner";

// Gives both tessellation stages the execution modes that either one declares. For a stage that is
// compiled alone, the key supplies what is missing. OpenGL may leave out the control stage but the
// hardware needs one, so this adds a pass-through stage that copies the vertices.
//
// The shaders are in pipeline order, and `names` has an item for each. Throws ir::Error.
void complete_tessellation(std::vector<ir::Shader>& shaders, std::vector<std::string>& names,
                           const backend::PipelineKey& key);

}  // namespace genslc::driver
