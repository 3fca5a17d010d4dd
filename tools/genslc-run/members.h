#pragma once

#include "ir/interface.h"

namespace genslc::tools {

// Components count column by column.
inline size_t component_offset(const ir::Member& member, size_t element, unsigned component) {
  const size_t row = component % member.type.rows;
  const size_t column = component / member.type.rows;
  return member.offset + element * member.array_stride +
         (member.row_major ? row : column) * member.matrix_stride +
         (member.row_major ? column : row) * member.type.element_bytes();
}

}  // namespace genslc::tools
