// An instruction can read only one constant register, so all its constants are packed into one. A
// constant is duplicated in as many registers as that takes.

#pragma once

#include "backend/i915/schedule.h"

namespace genslc::backend::i915 {

class ConstantLayout {
 public:
  // Constants, by their index in the selection.
  using Group = std::vector<uint32_t>;

  explicit ConstantLayout(std::span<const Pack> packs = {});

  const std::vector<Group>& registers() const { return registers_; }
  uint8_t register_for(const Pack& pack) const;

 private:
  void add(const Group& group);

  std::vector<Group> registers_;
};

// The shader that the CPU runs to fill the registers.
ir::Shader constant_program(const ir::Shader& fragment, std::span<const Constant> constants,
                            const ConstantLayout& layout);

}  // namespace genslc::backend::i915
