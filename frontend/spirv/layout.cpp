#include "frontend/spirv/layout.h"

#include <algorithm>
#include <bit>

#include "frontend/spirv/import_limits.h"

namespace genslc::frontend {
namespace {

uint32_t saturated(uint64_t size) { return std::min<uint64_t>(size, limits::buffer_bytes); }

uint32_t aggregate_alignment(uint32_t alignment, Packing packing) {
  return packing == Packing::std140 ? std::max(alignment, 16U) : alignment;
}

Extent vector_extent(ir::Type type, unsigned count) {
  const unsigned bytes = stored_type(type).element_bytes();
  return {uint64_t{bytes} * count, bytes * std::bit_ceil(count)};
}

uint32_t matrix_alignment(ir::Type matrix, Layout layout) {
  const Extent vector = vector_extent(matrix, layout.row_major ? matrix.columns : matrix.rows);
  return aggregate_alignment(vector.alignment, layout.packing);
}

Extent numeric_extent(ir::Type type, Layout layout) {
  if (!type.is_matrix()) return vector_extent(type, type.rows);
  const uint64_t vectors = layout.row_major ? type.rows : type.columns;
  return {saturated(vectors * matrix_stride(type, layout)), matrix_alignment(type, layout)};
}

uint32_t stride_between(const Type& array, Extent element, Packing packing) {
  if (array.array_stride != 0) return array.array_stride;
  return saturated(align_up(element.size, aggregate_alignment(element.alignment, packing)));
}

}  // namespace

Extent extent_of(const Type& type, Layout layout) {
  switch (type.kind) {
    case Type::Kind::numeric: return numeric_extent(type.ir, layout);
    case Type::Kind::structure: return type.struct_extent[layout.packing];
    case Type::Kind::array: {
      const Extent element = extent_of(*type.element, layout);
      return {saturated(uint64_t{type.length} * stride_between(type, element, layout.packing)),
              aggregate_alignment(element.alignment, layout.packing)};
    }
    default: return {};
  }
}

uint32_t array_stride(const Type& array, Layout layout) {
  if (array.array_stride != 0) return array.array_stride;
  return stride_between(array, extent_of(*array.element, layout), layout.packing);
}

uint32_t matrix_stride(ir::Type matrix, Layout layout) {
  return layout.matrix_stride != 0 ? layout.matrix_stride : matrix_alignment(matrix, layout);
}

void place_members(Type& structure) {
  const bool is_explicit = structure.members.front().decorations.offset.has_value();
  for (const Packing packing : {Packing::std140, Packing::std430}) {
    Extent whole{0, aggregate_alignment(1, packing)};
    for (StructMember& member : structure.members) {
      const Extent extent = extent_of(*member.type, Layout{packing}.of(member));
      member.offset[packing] =
          member.decorations.offset.value_or(saturated(align_up(whole.size, extent.alignment)));
      whole.size = std::max(whole.size, member.offset[packing] + extent.size);
      whole.alignment = std::max(whole.alignment, extent.alignment);
    }
    whole.size = saturated(is_explicit ? whole.size : align_up(whole.size, whole.alignment));
    structure.struct_extent[packing] = whole;
  }
}

}  // namespace genslc::frontend
