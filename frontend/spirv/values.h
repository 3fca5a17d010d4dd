// What each id stands for now. Inlining a function again simply defines its ids again.
//
// SPIR-V lets an id be used wherever its definition dominates, but an IR value ends with its arm.
// glslang never makes use of the difference, so it is not looked for in advance: a use that is out
// of reach marks its id as escaping, and the import runs again, saving such ids in locals.

#pragma once

#include <memory_resource>

#include "frontend/spirv/locals.h"

namespace genslc::frontend {

using Parts = std::span<const Value>;

struct Escapes {
  std::vector<bool> ids;  // Empty until the first is found.
  // Likewise the outputs of a geometry shader that a loop writes after it has emitted a vertex.
  std::vector<bool> written_outputs;
  bool found_more = false;
};

class Values {
 public:
  Values(uint32_t id_bound, ir::Builder& builder, Locals& locals, Escapes& escapes);

  void define(Id id, const Type& type, Value value) {
    require(b_.type_of(value) == type.ir, "a result has the wrong type");
    set(id, {.type = &type, .value = value});
  }
  // An aggregate's parts are not copied: they must come from allocate() or parts().
  void define(Id id, const Type& type, Parts parts);
  void define(Id id, const Pointer& pointer);
  void define_copy(Id id, Id original);

  std::span<Value> allocate(const Type& type);
  // Every part zero, or undefined.
  Parts filled(const Type& type, Op literal);

  bool is_defined(Id id) const { return id < entries_.size() && entries_[id].type != nullptr; }
  bool is_pointer(Id id) const { return entry(id).pointer != nullptr; }
  const Type& type_of(Id id) const { return *entry(id).type; }
  // The mark lasts until pointer() is next asked for the variable.
  void mark_unused_variable(Id id) { entries_[id].is_unused_variable = true; }
  bool is_unused_variable(Id id) const { return entry(id).is_unused_variable; }

  // A scalar, vector or matrix.
  Value operator[](Id id) {
    const Value value = entry(id).value;
    require(value != Value::none, "an operand is not numeric");
    return b_.is_visible(value) ? value : parts(id)[0];
  }
  Parts parts(Id id);
  Pointer pointer(Id id);
  // A scalar integer, in 32 bits.
  Index index(Id id);
  uint64_t constant(Id id);

 private:
  static constexpr uint32_t no_slot = ~0U;

  struct Entry {
    const Type* type = nullptr;
    Value value = Value::none;
    uint32_t slot = no_slot;
    // Of the parts, the one whose arm ends first. None if all are literals.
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
  std::vector<Entry> entries_;
  std::pmr::monotonic_buffer_resource arena_{4096};
  uint64_t allocated_parts_ = 0;
};

}  // namespace genslc::frontend
