#pragma once

#include "frontend/spirv/layout.h"

namespace genslc::frontend {

// Lists the scalars, vectors and matrices in a piece of memory. Each member describes at most one
// array: the runtime array around it, or else the innermost array. That array appears as "[]" in
// the name unless it comes last. Examples are "lights[].color", "grid[2]" and "bones".
void reflect(const Type& type, std::string_view name, uint32_t offset, Layout layout,
             std::vector<ir::Member>& members);

}  // namespace genslc::frontend
