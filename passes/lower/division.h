#pragma once

#include "passes/algebraic/simplifier.h"

namespace genslc::passes {

// idiv, udiv, imod, irem or umod of an i32 by a constant other than zero, without dividing.
Value divide_by_constant(Simplifier& b, Op op, Value dividend, uint32_t divisor);

}  // namespace genslc::passes
