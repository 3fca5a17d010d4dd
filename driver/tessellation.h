#pragma once

#include "backend/pipeline_key.h"
#include "ir/shader.h"

namespace genslc::driver {

// The loose uniforms of a control stage that we add: a vec4 and a vec2.
inline constexpr std::string_view default_outer_levels_uniform = "genslc_TessLevelOuter";
inline constexpr std::string_view default_inner_levels_uniform = "genslc_TessLevelInner";

// Gives both tessellation stages the modes that either declares; for one that is compiled apart,
// the key speaks. OpenGL may leave out the control stage but the hardware cannot, so that adds one
// which copies the vertices. The shaders are in pipeline order, each with a name. Throws ir::Error.
void complete_tessellation(std::vector<ir::Shader>& shaders, std::vector<std::string>& names,
                           const backend::PipelineKey& key);

}  // namespace genslc::driver
