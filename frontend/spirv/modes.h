#pragma once

#include "frontend/spirv/system_values.h"

namespace genslc::frontend {

// Fills in the shader's modes from the execution modes of the entry point `function`.
FragCoordConvention read_execution_modes(Context& context, Id function);

}  // namespace genslc::frontend
