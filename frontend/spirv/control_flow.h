#pragma once

#include "frontend/spirv/context.h"

namespace genslc::frontend {

// Translates a function's structured control flow to IR regions, and inlines every call.
void translate_function(Context& context, Id function);

}  // namespace genslc::frontend
