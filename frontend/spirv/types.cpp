#include "frontend/spirv/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "frontend/spirv/import_limits.h"
#include "frontend/spirv/layout.h"

namespace genslc::frontend {
namespace {

using Kind = Type::Kind;

uint32_t saturated(uint64_t count) { return std::min<uint64_t>(count, limits::buffer_bytes); }

Type scalar(ir::Base base, uint32_t bits, ir::NumberKind number) {
  const uint32_t narrowest = base == ir::Base::floating ? 16 : 8;
  require(
      base == ir::Base::boolean || (std::has_single_bit(bits) && bits >= narrowest && bits <= 64),
      "no scalar has this width");
  return {.kind = Kind::numeric, .number = number, .ir = {base, static_cast<uint8_t>(bits)}};
}

Type integer(Instruction inst) {
  return scalar(ir::Base::integer, inst[2],
                inst[3] != 0 ? ir::NumberKind::signed_int : ir::NumberKind::unsigned_int);
}

Type opaque(const Type* element) {
  return {.kind = Kind::opaque, .element = element, .opaque_field_count = 1};
}

Type address(Id pointee) {
  return {.kind = Kind::numeric,
          .number = ir::NumberKind::unsigned_int,
          .ir = ir::Type::i64,
          .pointee = pointee};
}

Type unsupported(std::string_view feature) { return {.kind = Kind::unsupported, .name = feature}; }

}  // namespace

void Type::require_support() const {
  if (is(Kind::unsupported)) throw ir::Error::unsupported(std::string(name));
}

void Type::require_flattenable() const {
  require_support();
  if (part_count > limits::aggregate_parts) {
    throw ir::Error::over_limit(
        fmt::format("an array or struct has more than {} elements", limits::aggregate_parts));
  }
  require(part_count != 0, "a runtime array is outside a buffer");
}

Types::Types(const Module& module) : module_(module), by_id_(module.id_bound()) {
  types_.reserve(module.type_count());
}

bool Types::declare(Instruction inst, uint64_t array_length) {
  switch (inst.op()) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction: add(inst, {}); break;
    case SpvOpTypeBool: add(inst, scalar(ir::Base::boolean, 1, ir::NumberKind::boolean)); break;
    case SpvOpTypeInt: add(inst, integer(inst)); break;
    case SpvOpTypeFloat:
      add(inst, inst.size() > 3 ? unsupported("float encodings other than IEEE 754")
                                : scalar(ir::Base::floating, inst[2], ir::NumberKind::floating));
      break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: add(inst, repeated_numeric(inst)); break;
    // A specialization constant that switches a feature off may give its arrays a length of 0.
    case SpvOpTypeArray: add(inst, array(inst, std::max<uint64_t>(array_length, 1))); break;
    case SpvOpTypeRuntimeArray: add(inst, array(inst, 0)); break;
    case SpvOpTypeStruct: add(inst, structure(inst)); break;
    case SpvOpTypePointer: add(inst, pointer(inst)); break;
    case SpvOpTypeSampler: add(inst, opaque(nullptr)); break;
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage: add(inst, opaque(&(*this)[inst[2]])); break;
    case SpvOpTypeForwardPointer: add(inst, address(no_id)); break;
    case SpvOpTypeRayQueryKHR:
    case SpvOpTypeAccelerationStructureKHR: add(inst, unsupported("ray tracing")); break;
    case SpvOpTypeCooperativeMatrixNV: add(inst, unsupported("cooperative matrices")); break;
    default: return false;
  }
  return true;
}

Type Types::repeated_numeric(Instruction inst) const {
  const Type& element = (*this)[inst[2]];
  if (element.is(Kind::unsupported)) return element;
  const bool is_vector = inst.op() == SpvOpTypeVector;
  const uint32_t count = inst[3];
  require(element.is(Kind::numeric) && !element.ir.is_matrix() &&
              element.ir.is_scalar() == is_vector && count >= 2 && count <= ir::max_rows,
          "no vector or matrix has this shape");
  return {.kind = Kind::numeric,
          .number = element.number,
          .ir = is_vector ? element.ir.vector(count) : element.ir.matrix(count),
          .element = &element,
          .length = count};
}

Type Types::array(Instruction inst, uint64_t length) const {
  const Type& element = (*this)[inst[2]];
  if (element.is(Kind::unsupported)) return element;
  require(!element.is(Kind::nothing), "an array of nothing");
  return {.kind = Kind::array,
          .depth = static_cast<uint8_t>(element.depth + 1),
          .element = &element,
          .length = saturated(length),
          .array_stride = module_.decorations(inst[1]).array_stride,
          .part_count = saturated(uint64_t{saturated(length)} * element.part_count),
          .field_count = element.field_count,
          .opaque_field_count = element.opaque_field_count};
}

Type Types::structure(Instruction inst) const {
  const std::span<const Id> member_types = inst.from(2);
  if (member_types.empty()) return unsupported("empty structs");
  const Decorations own = module_.decorations(inst[1]);
  const std::vector<Decorations> decorations =
      module_.member_decorations(inst[1], member_types.size());
  Type type{.kind = Kind::structure,
            .is_block = own.block,
            .is_buffer_block = own.buffer_block,
            .part_count = 0,
            .field_count = 0,
            .name = own.name};
  type.members.reserve(member_types.size());
  for (size_t i = 0; i < member_types.size(); ++i) {
    const Type& member = (*this)[member_types[i]];
    if (member.is(Kind::unsupported)) return member;
    require(!member.is(Kind::nothing), "a member has no type");
    type.members.push_back(
        {&member, decorations[i], type.part_count, type.field_count, type.opaque_field_count});
    type.depth = std::max<uint8_t>(type.depth, member.depth + 1);
    // A runtime array makes its struct too large to flatten.
    const uint64_t parts = member.part_count != 0 ? member.part_count : limits::buffer_bytes;
    type.part_count = saturated(type.part_count + parts);
    type.field_count = saturated(uint64_t{type.field_count} + member.field_count);
    type.opaque_field_count =
        saturated(uint64_t{type.opaque_field_count} + member.opaque_field_count);
  }
  place_members(type);
  return type;
}

Type Types::pointer(Instruction inst) const {
  if (inst[2] == SpvStorageClassPhysicalStorageBuffer) return address(inst[3]);
  const bool may_vary =
      inst[2] == SpvStorageClassStorageBuffer || inst[2] == SpvStorageClassWorkgroup;
  return {.kind = Kind::pointer,
          .ir = may_vary ? ir::Type::i32.vector(3) : ir::Type::none,
          .element = &(*this)[inst[3]]};
}

void Types::add(Instruction inst, Type type) {
  require(inst[1] < by_id_.size(), "an id is out of bounds");
  if (type.depth > limits::type_nesting) {
    throw ir::Error::over_limit(fmt::format("types nest more than {} deep", limits::type_nesting));
  }
  if (const std::string_view refused = module_.refused_decoration(inst[1]); !refused.empty())
    type = unsupported(refused);
  if (type.is(Kind::numeric))
    type.access_alignment = std::min(stored_type(type.ir).element_bytes(), 4U);
  if (type.is(Kind::array)) type.access_alignment = type.element->access_alignment;
  for (const StructMember& member : type.members)
    type.access_alignment = std::max(type.access_alignment, member.type->access_alignment);
  type.definition = inst;
  // Structs may already refer to a forward-declared pointer, so its Type is updated in place.
  Type*& entry = by_id_[inst[1]];
  if (entry != nullptr && entry->definition.op() == SpvOpTypeForwardPointer &&
      type.pointee != no_id) {
    *entry = std::move(type);
  } else {
    entry = &types_.emplace_back(std::move(type));
  }
}

}  // namespace genslc::frontend
