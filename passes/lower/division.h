#pragma once

#include "passes/algebraic/simplifier.h"

namespace genslc::passes {

// Computes idiv, udiv, imod, irem or umod of an i32 by a nonzero constant, without a division.
Value divide_by_constant(Simplifier& b, Op op, Value dividend, uint32_t divisor);

}  // namespace genslc::passes
