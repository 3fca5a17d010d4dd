#pragma once

#include <spirv/unified1/spirv.h>

#include "ir/builder.h"

namespace genslc::frontend {

// Converts floats to `element`, correctly rounded in the given mode.
ir::Value convert_rounding(ir::Builder& b, ir::Value x, ir::Type element, SpvFPRoundingMode mode);

}  // namespace genslc::frontend
