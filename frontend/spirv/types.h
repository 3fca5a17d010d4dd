// SPIR-V's types. A value of any type is flattened to a list of "parts", which are the scalars,
// vectors and matrices that the IR has. A variable is flattened to "fields", which are like parts
// except that arrays stay whole.

#pragma once

#include <vector>

#include "frontend/spirv/module.h"
#include "ir/interface.h"

namespace genslc::frontend {

// The layout rules that apply where the module gives no offset or stride.
enum class Packing : uint8_t { std140, std430 };

struct Extent {
  uint64_t size = 0;
  uint32_t alignment = 1;
};

template <class T>
struct PerPacking {
  T entries[2] = {};

  T& operator[](Packing packing) { return entries[static_cast<size_t>(packing)]; }
  const T& operator[](Packing packing) const { return entries[static_cast<size_t>(packing)]; }
};

struct Type;

struct StructMember {
  const Type* type;
  Decorations decorations;
  uint32_t first_part, first_field, first_opaque_field;
  PerPacking<uint32_t> offset;
};

struct Type {
  enum class Kind : uint8_t { nothing, numeric, array, structure, pointer, opaque, unsupported };

  Kind kind = Kind::nothing;
  ir::NumberKind number = ir::NumberKind::floating;
  uint8_t depth = 0;
  uint8_t access_alignment = 1;  // The size in bytes of its widest scalar, but at most a dword.
  bool is_block = false;
  bool is_buffer_block = false;
  ir::Type ir;
  // A vector's scalar, a matrix's column, an array's element, what a pointer points to, or the
  // image of a sampled image.
  const Type* element = nullptr;
  uint32_t length = 0;  // How many elements; 0 for a runtime array.
  uint32_t array_stride = 0;
  // Set for a buffer device address, which in other respects is a 64-bit integer.
  Id pointee = no_id;
  // These three saturate at a value that is above every limit.
  uint32_t part_count = 1, field_count = 1, opaque_field_count = 0;
  Instruction definition;

  std::string_view name;
  std::vector<StructMember> members;
  PerPacking<Extent> struct_extent;

  bool is(Kind wanted) const { return kind == wanted; }
  // Whether it is one value of the IR. A variable pointer is: see pointers.cpp.
  bool is_value() const { return !ir.is_none(); }
  bool is_aggregate() const { return is(Kind::array) || is(Kind::structure); }
  const Type& without_arrays() const { return is(Kind::array) ? element->without_arrays() : *this; }
  // Throws an error that names the type, if the importer does not support it.
  void require_support() const;
  // Throws if the type is too large to hold outside a buffer.
  void require_flattenable() const;
};

class Types {
 public:
  explicit Types(const Module& module);

  // Returns false if the instruction declares no type. `array_length` is used only for an array.
  bool declare(Instruction inst, uint64_t array_length);

  const Type& operator[](Id id) const {
    require(id < by_id_.size() && by_id_[id] != nullptr, "an id is not a type");
    return *by_id_[id];
  }
  ir::Type numeric(Id id) const {
    const Type& type = (*this)[id];
    if (!type.is(Type::Kind::numeric)) [[unlikely]] {
      type.require_support();
      malformed("a type is not numeric");
    }
    return type.ir;
  }

 private:
  Type repeated_numeric(Instruction inst) const;
  Type array(Instruction inst, uint64_t length) const;
  Type structure(Instruction inst) const;
  Type pointer(Instruction inst) const;
  void add(Instruction inst, Type type);

  const Module& module_;
  std::vector<Type> types_;  // Never reallocated.
  std::vector<Type*> by_id_;
};

}  // namespace genslc::frontend
