#pragma once

#include "ir/shader.h"

namespace genslc::ir {

// Checks nesting, visibility, types and references. Throws an internal Error at the first fault.
void validate(const Shader& shader);

}  // namespace genslc::ir
