// Taint tracking of the values that the source leaves unwritten, through one run of the
// interpreter. It mirrors the simulator's shadow bits, which track undefined values through the
// machine code. Where this finds no undefined value, one in the machine code is a compiler bug.

#pragma once

#include <map>

#include "ir/interpreter.h"

namespace genslc::tools {

class UndefinedFlow {
 public:
  UndefinedFlow(const ir::Shader& shader, unsigned invocations, unsigned subgroup_size);

  // These two implement the hooks of the same names in ir::Environment.
  void before(ir::Inst inst, std::span<const unsigned> active, const ir::ValueReader& value_of);
  void merged(ir::Inst merge, ir::Value given, unsigned invocation);
  // Marks the running instruction's result as undefined, because it reads an unwritten input.
  void undefine_result(unsigned invocation) { mask(running_, invocation) = all; }

  bool is_operand_undefined(unsigned operand, unsigned invocation) const {
    return undefined(shader_.code[running_].operand(operand), invocation) != 0;
  }
  // Whether an undefined value decided a branch, formed an address, or was stored to a buffer or an
  // image.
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
  // Pending merges. They take effect together, because one may read another.
  std::vector<Merge> merges_;
  std::vector<std::vector<Mask>> locals_;
  std::map<uint32_t, std::vector<bool>> written_bytes_;  // For shared memory and scratch.
  // After an invocation branches on an undefined value, everything that it computes is undefined.
  std::vector<bool> has_branched_on_one_;
  ir::Value running_ = ir::Value::none;
  bool has_used_one_ = false;
};

}  // namespace genslc::tools
