#pragma once

#include "frontend/glsl/options.h"

struct TBuiltInResource;

namespace genslc::frontend {

// Returns every limit that glslang has, with `changes` applied to our defaults.
BuiltinLimits all_builtin_limits(const BuiltinLimits& changes = {});

// Returns the same limits in glslang's structure. Every name in `changes` must be one that glslang
// has.
TBuiltInResource glslang_limits(const BuiltinLimits& changes);

}  // namespace genslc::frontend
