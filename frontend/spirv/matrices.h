#pragma once

#include "ir/builder.h"

namespace genslc::frontend {

// These take a square matrix, and use cofactor (Laplace) expansion.
ir::Value determinant(ir::Builder& b, ir::Value matrix);
ir::Value inverse(ir::Builder& b, ir::Value matrix);

}  // namespace genslc::frontend
