// glslang reports a feature that it lacks as a syntax error or an unknown name. These functions
// improve such errors.

#pragma once

#include "frontend/glsl/shader_object.h"

namespace genslc::frontend {

// Whether the attempt under a newer version got past the error that stopped the older one.
bool gets_further(const Diagnostics& newer, const Diagnostics& older);

// Makes the first error of a failed compile name the feature, if the source asks for one.
void name_missing_features(std::span<const ShaderObject> objects, Diagnostics& diagnostics);

}  // namespace genslc::frontend
