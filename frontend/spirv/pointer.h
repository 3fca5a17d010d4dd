#pragma once

#include "frontend/spirv/layout.h"
#include "ir/builder.h"

namespace genslc::frontend {

using ir::Op;
using ir::Value;

// An index or offset: a constant, plus an optional i32 that is known only at run time.
struct Index {
  uint32_t fixed = 0;
  Value dynamic = Value::none;

  bool is_fixed() const { return dynamic == Value::none; }
  Value value(ir::Builder& b) const {
    if (is_fixed()) return b.i32(fixed);
    return fixed == 0 ? dynamic : b.iadd(dynamic, b.i32(fixed));
  }
};

// What the importer knows about a SPIR-V pointer. A Pointer also represents a loaded image or
// sampler.
struct Pointer {
  enum class Space : uint8_t {
    local,        // `element` of the locals from `first_field` on.
    value,        // An input scalar or vector that is already loaded into `value`.
    helper_flag,  // HelperInvocation, which a demote changes.
    // `element` of the direct varyings from `first_field` on, at `vertex`.
    varying,
    vertices,     // A per-vertex array of direct varyings that has not been indexed yet.
    descriptors,  // An array of buffers, not yet fully indexed.
    memory,       // `offset` in `element` of the resource `buffer`.
    // `element` of the resources from `first_field` on. GL lets a struct hold samplers beside
    // numbers, which are at `offset` in `buffer`.
    opaque,
    texel,   // The texel of an image at the coordinate `value`.
    target,  // The colour target `element`, counted from `first_field`.
  };

  const Type* type = nullptr;  // The type that it points to.
  Space space = Space::local;
  bool read_only = false;  // Nothing writes it while the shader runs.
  uint8_t qualifiers = 0;
  Layout layout;
  uint32_t first_field = 0;
  uint32_t buffer = 0;
  uint32_t sampler = 0;           // The sampler's resource, for a sampled image.
  uint32_t component_stride = 0;  // Set for a column of a row-major matrix, and otherwise 0.
  Index element, offset, sampler_element, vertex;
  // If `vector` is set, this selects a component of a vector that is not in memory.
  Index component;
  const Type* vector = nullptr;
  Value value = Value::none;
  Value address = Value::none;  // In device memory, the i64 that `offset` counts from.
  Value choice = Value::none;   // For a variable pointer: one more than its buffer's number.

  // Returns the ir::AccessFlag bits for an access through this pointer.
  uint16_t access_flags() const {
    return ((qualifiers & unaligned_memory) != 0 ? ir::unaligned_access : 0) |
           ((qualifiers & coherent_memory) != 0 && !read_only ? ir::coherent_access : 0) |
           ((qualifiers & volatile_memory) != 0 && !read_only ? ir::volatile_access : 0);
  }

  // Returns the first operand of a memory access: the element of the resource, or a device address
  // as two dwords.
  Value element_operand(ir::Builder& b) const {
    if (address == Value::none) return element.value(b);
    const Value low = b.convert(Op::u2u, ir::Type::i32, address);
    return b.vec({low, b.convert(Op::u2u, ir::Type::i32, b.ushr(address, b.i32(32)))});
  }

  auto values() {
    return std::array{&element.dynamic,
                      &offset.dynamic,
                      &sampler_element.dynamic,
                      &vertex.dynamic,
                      &component.dynamic,
                      &value,
                      &address,
                      &choice};
  }
};

}  // namespace genslc::frontend
