#pragma once

#include "ir/shader.h"

namespace genslc::passes {

using namespace ir;

inline Type accessed_type(Inst access) {
  return access.is(Op::store) ? access.operand(2).type() : access.type();
}

// Whether a load or store moves less than whole, aligned dwords.
inline bool is_bytewise(Inst access) {
  return accessed_type(access).bits < 32 || access.is_marked(unaligned_access);
}

// The bytes that a load, store or atomic accesses, as a constant range relative to a base value.
struct Address {
  uint32_t resource;
  ResourceKind kind;
  Value element;
  Value base;  // None if the offset is constant.
  int64_t begin;
  int64_t end;

  static Address of(const Shader& shader, Inst access) {
    const Inst offset = access.operand(1);
    const Type type = accessed_type(access);
    Address address{access.index(), shader.resource(access).kind, access.operand(0), offset, 0, 0};
    if (offset.is_constant()) {
      address.base = Value::none;
      address.begin = static_cast<int64_t>(offset.bits());
    } else if (offset.is(Op::iadd) && offset.operand(1).is_constant()) {
      address.base = offset.operand(0);
      address.begin = offset.operand(1).as_signed();
    }
    address.end = address.begin + int64_t{type.element_bytes()} * type.rows;
    return address;
  }

  bool has_same_base(const Address& other) const {
    return resource == other.resource && element == other.element && base == other.base;
  }

  // Storage buffers and device addresses may alias each other.
  static bool is_view(ResourceKind kind) {
    return kind == ResourceKind::storage_buffer || kind == ResourceKind::device_memory;
  }
  bool may_overlap(const Address& other) const {
    if (has_same_base(other)) return begin < other.end && other.begin < end;
    return resource == other.resource || (is_view(kind) && is_view(other.kind));
  }
};

}  // namespace genslc::passes
