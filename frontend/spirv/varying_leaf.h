// A "leaf" is one scalar or vector of an input or output, with the type that it has in the source.
// The IR's varyings have at most four 32-bit components, so a leaf may need two of them. They are
// added to the interface when the shader first accesses the leaf.

#pragma once

#include "frontend/spirv/pointer.h"

namespace genslc::frontend {

class VaryingLeaf {
 public:
  VaryingLeaf(ir::Varying declared, ir::NumberKind number, std::vector<ir::Varying>& list,
              bool has_one_location = false);

  const ir::Varying& declared() const { return declared_; }
  // Returns a copy of the leaf that has its own varyings, with another sampling position.
  VaryingLeaf sampled_at(ir::Sampling sampling) const;

  // Each emits `op` for every dword of one component. `operands` come before the stored value, if
  // there is one.
  Value read(ir::Builder& b, Op op, std::span<const Value> operands, unsigned component);
  void write(ir::Builder& b, Op op, std::span<const Value> operands, unsigned component,
             Value scalar);

 private:
  static constexpr uint32_t unlisted = ~0U;

  ir::Type storage_type() const;
  ir::Immediates dword(unsigned number);

  ir::Varying declared_;
  ir::NumberKind number_;
  std::vector<ir::Varying>* list_;
  bool has_one_location_;
  uint32_t first_ = unlisted;
};

}  // namespace genslc::frontend
