#pragma once

#include <array>
#include <span>
#include <vector>

#include "ir/code.h"

namespace genslc::ir {

// Finds the instruction that is equal to a new one.
//
// Equal instructions have the same latest operand, and most values are the latest operand of only
// one or two. Those are noted beside that operand, which is nearly always recent and so in the
// processor's cache, however long the code is. Only the others go into a hash table.
class ValueNumbers {
 public:
  explicit ValueNumbers(uint32_t expected_size);

  // The entry that holds an equal instruction. If it is none, the caller appends the instruction
  // and stores it there. The reference lasts until the next call.
  Value& entry(const Code& code, Op op, Type type, std::span<const Value> operands,
               Immediates immediates);

 private:
  struct Slot {
    uint32_t hash = 0;
    Value value = Value::none;
  };
  using FirstUsers = std::array<Value, 2>;

  void grow();

  PerValue<FirstUsers> first_users_;
  std::vector<Slot> slots_;  // Open addressing.
  uint32_t taken_ = 0;
};

}  // namespace genslc::ir
