// A waterfall loop runs an access that needs a uniform operand, when the lanes have different ones.

#pragma once

#include <functional>

#include "ir/builder.h"

namespace genslc::backend {

// Each trip does the access in the lanes that agree with the first lane that is left. `agrees_with`
// is given that lane's number and emits the test. It may change the operands.
ir::Value waterfall(ir::Builder& b, ir::Inst access, std::span<const ir::Value> operands,
                    const std::function<ir::Value(ir::Value lane)>& agrees_with);

}  // namespace genslc::backend
