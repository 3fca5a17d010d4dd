// Computes offsets and sizes in memory. Offsets and strides that the module states always take
// precedence. The packing rules apply to GL's default blocks, loose uniforms, shared memory and
// constant tables.

#pragma once

#include "frontend/spirv/types.h"

namespace genslc::frontend {

// The layout properties that a type inherits from its variable and its enclosing struct member.
struct Layout {
  Packing packing = Packing::std140;
  bool row_major = false;
  uint32_t matrix_stride = 0;  // If it is 0, the packing decides.

  Layout of(const StructMember& member) const {
    return {packing, member.decorations.row_major, member.decorations.matrix_stride};
  }
};

constexpr uint64_t align_up(uint64_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

// Booleans are stored as 32-bit integers.
constexpr ir::Type stored_type(ir::Type type) {
  return type.is_bool() ? type.of(ir::Type::i32) : type;
}

// Sizes saturate at limits::buffer_bytes. Opaque types and runtime arrays have size 0.
Extent extent_of(const Type& type, Layout layout);
uint32_t array_stride(const Type& array, Layout layout);
uint32_t matrix_stride(ir::Type matrix, Layout layout);

// Fills in a struct's extent and its members' offsets.
void place_members(Type& structure);

}  // namespace genslc::frontend
