#pragma once

#include "frontend/glsl/options.h"

struct TBuiltInResource;

namespace genslc::frontend {

// Every limit that glslang has, with the value that applies.
BuiltinLimits all_builtin_limits(const BuiltinLimits& changes = {});

// The same in glslang's form. Every name must be one that it has.
TBuiltInResource glslang_limits(const BuiltinLimits& changes);

}  // namespace genslc::frontend
