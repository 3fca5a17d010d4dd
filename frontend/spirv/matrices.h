#pragma once

#include "ir/builder.h"

namespace genslc::frontend {

// Of a square matrix, by cofactors.
ir::Value determinant(ir::Builder& b, ir::Value matrix);
ir::Value inverse(ir::Builder& b, ir::Value matrix);

}  // namespace genslc::frontend
