// A loop for an access whose channels must agree on something.

#pragma once

#include <functional>

#include "ir/builder.h"

namespace genslc::backend {

// Each trip serves the channels that agree with the first one left. `agrees_with` is given that
// channel's number, and may change the operands.
ir::Value serve_in_turn(ir::Builder& b, ir::Inst access, std::span<const ir::Value> operands,
                        const std::function<ir::Value(ir::Value channel)>& agrees_with);

}  // namespace genslc::backend
