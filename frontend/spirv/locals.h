#pragma once

#include <vector>

#include "frontend/spirv/pointer.h"
#include "ir/shader.h"

namespace genslc::frontend {

// Makes the shader's locals, and remembers which elements have a store.
class Locals {
 public:
  Locals(ir::Builder& builder, std::vector<ir::Local>& locals) : b_(builder), locals_(locals) {}

  // One local for each field.
  Pointer create_variable(const Type& type);
  // Says that the variable's arrays keep nothing from an earlier turn of the loops around here.
  void reset_arrays(const Pointer& variable);
  Value load(uint32_t local, Index element);
  void store(uint32_t local, Index element, Value value);
  bool may_be_written(uint32_t local, uint32_t element) const;

  // A slot carries values from one arm to another. It is the first of a local for each.
  uint32_t create_slot(std::span<const Value> like);
  void put(uint32_t slot, std::span<const Value> values);
  Value get(uint32_t slot, uint32_t index);

 private:
  uint32_t count() const { return static_cast<uint32_t>(locals_.size()); }
  void create(ir::Type type, uint32_t length);
  void create_fields(const Type& type, uint32_t length);

  ir::Builder& b_;
  std::vector<ir::Local>& locals_;
  std::vector<uint64_t> written_;  // A bit for each element; the last stands for all the rest.
};

}  // namespace genslc::frontend
