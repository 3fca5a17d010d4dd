// Where things lie in memory. Offsets and strides that the module states always win; the packing
// rules serve GL's default blocks, loose uniforms, shared memory and constant tables.

#pragma once

#include "frontend/spirv/types.h"

namespace genslc::frontend {

// What a type inherits from the variable and the struct member that it is in.
struct Layout {
  Packing packing = Packing::std140;
  bool row_major = false;
  uint32_t matrix_stride = 0;  // 0 to follow the packing.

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

// Sizes stop growing at limits::buffer_bytes. Opaque types and runtime arrays take no room.
Extent extent_of(const Type& type, Layout layout);
uint32_t array_stride(const Type& array, Layout layout);
uint32_t matrix_stride(ir::Type matrix, Layout layout);

// Fills in a struct's extent and its members' offsets.
void place_members(Type& structure);

}  // namespace genslc::frontend
