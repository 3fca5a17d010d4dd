#pragma once

#include "ir/shader.h"

namespace genslc::ir {

// Who made the IR, and so whether a fault in it is an internal error.
enum class Origin : uint8_t { compiler, input };

// Checks nesting, visibility, types and references. Throws an Error at the first fault.
void validate(const Shader& shader, Origin origin = Origin::compiler);

}  // namespace genslc::ir
