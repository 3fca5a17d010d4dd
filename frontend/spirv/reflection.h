#pragma once

#include "frontend/spirv/layout.h"

namespace genslc::frontend {

// Lists the numbers in a piece of memory. Each member's array is the runtime array around it, or
// else the innermost one. It stands as "[]" in the name unless it comes last: "lights[].color",
// "grid[2]", "bones".
void reflect(const Type& type, std::string_view name, uint32_t offset, Layout layout,
             std::vector<ir::Member>& members);

}  // namespace genslc::frontend
