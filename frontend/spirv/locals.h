#pragma once

#include <vector>

#include "frontend/spirv/pointer.h"
#include "ir/shader.h"

namespace genslc::frontend {

// Creates the shader's locals, and records which of their elements are ever stored to.
class Locals {
 public:
  Locals(ir::Builder& builder, std::vector<ir::Local>& locals) : b_(builder), locals_(locals) {}

  // Creates one local for each field of the type.
  Pointer create_variable(const Type& type);
  // Tells the optimiser that the variable's arrays keep no values from an earlier iteration of the
  // enclosing loops.
  void reset_arrays(const Pointer& variable);
  Value load(uint32_t local, Index element);
  void store(uint32_t local, Index element, Value value);
  bool may_be_written(uint32_t local, uint32_t element) const;

  // A slot is a run of consecutive locals, one for each value, that carries values from one arm of
  // control flow to another. Returns the index of its first local.
  uint32_t create_slot(std::span<const Value> like);
  void put(uint32_t slot, std::span<const Value> values);
  Value get(uint32_t slot, uint32_t index);

 private:
  uint32_t count() const { return static_cast<uint32_t>(locals_.size()); }
  void create(ir::Type type, uint32_t length);
  void create_fields(const Type& type, uint32_t length);

  ir::Builder& b_;
  std::vector<ir::Local>& locals_;
  // For each local, a bit for each element. The last bit covers all later elements.
  std::vector<uint64_t> written_;
};

}  // namespace genslc::frontend
