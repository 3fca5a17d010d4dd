// Arithmetic on 64-bit types, in the operations that targets have.

#pragma once

#include "ir/builder.h"

namespace genslc::passes {

// An i64 operand or result is an i32x2, low half first. `operand_type` is the type of the first
// operand before it was split.
ir::Value lower_int64(ir::Builder& b, ir::Op op, ir::Type result, ir::Type operand_type,
                      std::span<const ir::Value> operands);

// Expands a function of doubles into sums, products, comparisons and bit operations. Returns none
// if it has no expansion for `op`.
ir::Value lower_float64(ir::Builder& b, ir::Op op, std::span<const ir::Value> operands);

}  // namespace genslc::passes
