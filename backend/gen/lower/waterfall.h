// A loop for an access whose lanes must agree on something.

#pragma once

#include <functional>

#include "ir/builder.h"

namespace genslc::backend {

// Each trip serves the lanes that agree with the first one left. `agrees_with` is given that
// lane's number, and may change the operands.
ir::Value waterfall(ir::Builder& b, ir::Inst access, std::span<const ir::Value> operands,
                    const std::function<ir::Value(ir::Value lane)>& agrees_with);

}  // namespace genslc::backend
