#pragma once

#include "frontend/spirv/context.h"

namespace genslc::frontend {

// Emits a function's structured control flow as regions, with every call inlined.
void translate_function(Context& context, Id function);

}  // namespace genslc::frontend
