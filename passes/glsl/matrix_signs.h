#pragma once

#include "ir/builder.h"

namespace genslc::passes {

// negate-chains for matrices, which are negated a column at a time and so escape the rule tables:
// (-A) * x and x * (-A) become the negated product. None if neither factor is such a matrix.
ir::Value move_sign_out_of_product(ir::Builder& b, ir::Value left, ir::Value right);

}  // namespace genslc::passes
