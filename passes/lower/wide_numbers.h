// Arithmetic on 64-bit types, in the operations that targets have.

#pragma once

#include "ir/builder.h"

namespace genslc::passes {

// An i64 travels as an i32x2, low half first. So do the operands and result here, if they are i64.
// `operand_type` is the first operand's type before it was split.
ir::Value lower_int64(ir::Builder& b, ir::Op op, ir::Type result, ir::Type operand_type,
                      std::span<const ir::Value> operands);

// A function of doubles, from their sums, products, comparisons and bits. None for any other.
ir::Value lower_float64(ir::Builder& b, ir::Op op, std::span<const ir::Value> operands);

}  // namespace genslc::passes
