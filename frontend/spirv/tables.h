// Puts constant arrays, and structs that contain them, in memory as tables. Each is stored once,
// however many variables hold a copy of it.

#pragma once

#include <map>
#include <optional>

#include "frontend/spirv/resources.h"

namespace genslc::frontend {

class Tables {
 public:
  Tables(const Module& module, const ir::Builder& builder, Values& values, Resources& resources)
      : module_(module), b_(builder), values_(values), resources_(resources) {}

  static bool is_worth_a_table(const Type& type);
  // Returns the table with this value, and adds it if it is new. Returns nothing unless the whole
  // value is constant.
  std::optional<Pointer> table_for(Id value);
  // If the pointer points to a whole table, returns the id of its constant, and otherwise no_id.
  Id constant_at(const Pointer& pointer) const;

 private:
  const Module& module_;
  const ir::Builder& b_;
  Values& values_;
  Resources& resources_;
  // Copies of a value share its list of parts, so the list's address finds the table without
  // comparing the contents.
  std::map<std::pair<const Type*, const Value*>, std::optional<Pointer>> by_address_;
  std::map<std::pair<const Type*, std::vector<Value>>, Pointer> by_contents_;
  // The key is the type, the buffer and the offset.
  std::map<std::tuple<const Type*, uint32_t, uint32_t>, Id> constants_;
};

}  // namespace genslc::frontend
