// Maps each SPIR-V id to its current IR values. Inlining a function a second time simply defines
// its ids again.
//
// SPIR-V lets an id be used wherever its definition dominates, but an IR value is visible only
// inside the arm that defines it. glslang's output never relies on the difference, so the importer
// does not look for it in advance. When it meets a use that cannot see its value, it marks the id
// as escaping. The import then runs again, and saves the escaping ids in locals.

#pragma once

#include <functional>
#include <memory_resource>

#include "frontend/spirv/locals.h"

namespace genslc::frontend {

using Parts = std::span<const Value>;

struct Escapes {
  std::vector<bool> ids;  // Marks the escaping ids. It is empty until the first is found.
  // Marks the outputs of a geometry shader that a loop writes after it has emitted a vertex. These
  // need a second attempt too.
  std::vector<bool> written_outputs;
  // The storage buffers that a variable pointer may point into. An access may come before the
  // place where the last of them is found.
  std::vector<uint32_t> buffers;
  bool found_more = false;
};

class Values {
 public:
  // Turns a pointer into a value, for an instruction that stores, selects or returns it.
  using Packer = std::function<Value(const Pointer&)>;

  Values(uint32_t id_bound, ir::Builder& builder, Locals& locals, Escapes& escapes, Packer pack);

  void define(Id id, const Type& type, Value value) {
    require(b_.type_of(value) == type.ir, "a result has the wrong type");
    set(id, {.type = &type, .value = value});
  }
  // An aggregate's parts are not copied: they must come from allocate() or parts().
  void define(Id id, const Type& type, Parts parts);
  void define(Id id, const Pointer& pointer);
  void define_copy(Id id, Id original);

  std::span<Value> allocate(const Type& type);
  // Returns parts that are all zero or all undefined, depending on `literal`.
  Parts filled(const Type& type, Op literal);

  bool is_defined(Id id) const { return id < entries_.size() && entries_[id].type != nullptr; }
  bool is_pointer(Id id) const { return entry(id).pointer != nullptr; }
  const Type& type_of(Id id) const { return *entry(id).type; }
  // Marks a variable as not yet used. The next call of pointer() for it clears the mark.
  void mark_unused_variable(Id id) { entries_[id].is_unused_variable = true; }
  bool is_unused_variable(Id id) const { return entry(id).is_unused_variable; }

  // Returns a scalar, vector or matrix.
  Value operator[](Id id) {
    const Value value = entry(id).value;
    if (value != Value::none && b_.is_visible(value)) return value;
    require(value != Value::none || is_pointer(id), "an operand is not numeric");
    return parts(id)[0];
  }
  Parts parts(Id id);
  Pointer pointer(Id id);
  // Returns a scalar integer, converted to 32 bits.
  Index index(Id id);
  uint64_t constant(Id id);

 private:
  static constexpr uint32_t no_slot = ~0U;

  struct Entry {
    const Type* type = nullptr;
    Value value = Value::none;
    uint32_t slot = no_slot;
    // The part that goes out of scope first. None if all parts are literals.
    Value newest_part = Value::none;
    bool is_unused_variable = false;
    const Value* parts = nullptr;
    const Pointer* pointer = nullptr;
  };

  const Entry& entry(Id id) const {
    require(is_defined(id), "an id is used before its definition");
    return entries_[id];
  }
  void set(Id id, const Entry& entry) {
    require(id < entries_.size(), "an id is out of bounds");
    entries_[id] = entry;
    if (!escapes_.ids.empty() && escapes_.ids[id]) save(entries_[id]);
  }
  bool is_visible(const Entry& entry) const;
  std::vector<Value> run_time_values(const Entry& entry) const;
  void save(Entry& entry);
  uint32_t slot_of(Id id);
  void fill(const Type& type, Op literal, Value*& next);

  ir::Builder& b_;
  Locals& locals_;
  Escapes& escapes_;
  Packer pack_;
  std::vector<Entry> entries_;
  std::pmr::monotonic_buffer_resource arena_{4096};
  uint64_t allocated_parts_ = 0;
};

}  // namespace genslc::frontend
