// A scalar or vector of an input or output, as the source has it. The IR's varyings are all 32-bit,
// so it may take two of them. They join the interface when the shader first touches the leaf.

#pragma once

#include "frontend/spirv/pointer.h"

namespace genslc::frontend {

class VaryingLeaf {
 public:
  VaryingLeaf(ir::Varying declared, ir::NumberKind number, std::vector<ir::Varying>& list,
              bool has_one_location = false);

  const ir::Varying& declared() const { return declared_; }
  // The same leaf, as further varyings that are interpolated elsewhere.
  VaryingLeaf sampled_at(ir::Sampling sampling) const;

  // Each emits `op` for every dword of one component, with these operands ahead of any value.
  Value read(ir::Builder& b, Op op, std::span<const Value> operands, unsigned component);
  void write(ir::Builder& b, Op op, std::span<const Value> operands, unsigned component,
             Value scalar);

 private:
  static constexpr uint32_t unlisted = ~0U;

  ir::Type carrier() const;
  ir::Immediates dword(unsigned number);

  ir::Varying declared_;
  ir::NumberKind number_;
  std::vector<ir::Varying>* list_;
  bool has_one_location_;
  uint32_t first_ = unlisted;
};

}  // namespace genslc::frontend
