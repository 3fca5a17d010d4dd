// Constant arrays, and structs that have them, are kept in memory: each once, however many
// variables hold a copy of it.

#pragma once

#include <map>
#include <optional>

#include "frontend/spirv/resources.h"

namespace genslc::frontend {

class Tables {
 public:
  Tables(const Module& module, const ir::Builder& builder, Values& values, Resources& resources)
      : module_(module), b_(builder), values_(values), resources_(resources) {}

  static bool is_worth_one(const Type& type);
  // None unless all of the value is constant.
  std::optional<Pointer> holding(Id value);
  // The constant whose whole table this points to, or none.
  Id constant_at(const Pointer& pointer) const;

 private:
  const Module& module_;
  const ir::Builder& b_;
  Values& values_;
  Resources& resources_;
  // Copies of a value share its parts, so their address finds a table without reading them.
  std::map<std::pair<const Type*, const Value*>, std::optional<Pointer>> by_address_;
  std::map<std::pair<const Type*, std::vector<Value>>, Pointer> by_contents_;
  std::map<std::tuple<const Type*, uint32_t, uint32_t>, Id> constants_;  // By buffer and offset.
};

}  // namespace genslc::frontend
