// Follows the values that the source leaves unwritten through one run of the interpreter, as the
// simulator's shadow bits follow them through the machine code. Where this finds none, the machine
// has no excuse for one.

#pragma once

#include <map>

#include "ir/interpreter.h"

namespace genslc::tools {

class UndefinedFlow {
 public:
  UndefinedFlow(const ir::Shader& shader, unsigned invocations, unsigned subgroup_size);

  // These two take the calls of ir::Environment.
  void before(ir::Inst inst, std::span<const unsigned> active, const ir::ValueReader& value_of);
  void merged(ir::Inst merge, ir::Value given, unsigned invocation);
  // The instruction that is running reads something undefined from outside the shader.
  void undefine_result(unsigned invocation) { mask(running_, invocation) = all; }

  bool is_operand_undefined(unsigned operand, unsigned invocation) const {
    return undefined(shader_.code[running_].operand(operand), invocation) != 0;
  }
  // Whether one decided a branch, formed an address or was stored to a buffer or an image.
  bool has_used_one() const { return has_used_one_; }

 private:
  using Mask = uint16_t;  // A bit for each component.
  static constexpr Mask all = 0xFFFF;

  struct Merge {
    ir::Value value;
    unsigned invocation;
    Mask mask;
  };

  Mask& mask(ir::Value value, unsigned invocation) {
    return masks_[size_t{to_index(value)} * invocations_ + invocation];
  }
  Mask undefined(ir::Inst value, unsigned invocation) const;
  Mask any_operand(ir::Inst inst, unsigned invocation) const;
  void use(Mask operand) { has_used_one_ |= operand != 0; }

  Mask result_of(ir::Inst inst, unsigned i, const ir::ValueReader& value_of);
  Mask assembled(ir::Inst inst, unsigned i) const;
  Mask access_local(ir::Inst inst, unsigned i, uint64_t element);
  Mask access_memory(ir::Inst inst, unsigned i, uint64_t offset);
  void share_among_lanes(ir::Inst inst, std::span<const unsigned> active);
  void shuffle(ir::Inst inst, std::span<const unsigned> active, const ir::ValueReader& value_of);

  const ir::Shader& shader_;
  unsigned invocations_, subgroup_size_;
  std::vector<Mask> masks_;
  std::vector<Merge> merges_;  // They take effect together, since one may be given another.
  std::vector<std::vector<Mask>> locals_;
  std::map<uint32_t, std::vector<bool>> written_bytes_;  // Of shared memory and scratch.
  std::vector<bool> has_branched_on_one_;  // Then all that the invocation computes is undefined.
  ir::Value running_ = ir::Value::none;
  bool has_used_one_ = false;
};

}  // namespace genslc::tools
