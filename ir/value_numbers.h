#pragma once

#include <array>
#include <span>
#include <vector>

#include "ir/code.h"

namespace genslc::ir {

// The table for value numbering: it finds an existing instruction that is equal to a new one.
//
// Equal instructions have the same most recent operand, and most values are the most recent operand
// of only one or two instructions. Those instructions are recorded in an array indexed by that
// operand, which is nearly always recent and therefore in the processor's cache, however long the
// code is. Only the other instructions go into a hash table.
class ValueNumbers {
 public:
  explicit ValueNumbers(uint32_t expected_size);

  // Returns the table cell that holds an equal instruction. If the cell holds none, the caller
  // appends the instruction and stores it there. The reference is valid until the next call.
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
