#pragma once

#include "ir/builder.h"

namespace genslc::passes {

// The negate-chains optimisation for matrices. A matrix is negated one column at a time, so the
// rule tables cannot match it. (-A) * x and x * (-A) become -(A * x) and -(x * A). Returns none if
// neither factor is a negated matrix.
ir::Value move_sign_out_of_product(ir::Builder& b, ir::Value left, ir::Value right);

}  // namespace genslc::passes
