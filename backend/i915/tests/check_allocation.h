// Checks a register assignment without using any of the allocator's code. It steps through the
// schedule and tracks which node each channel of each register holds.

#pragma once

#include <string>

#include "backend/i915/allocate.h"

namespace genslc::backend::i915 {

// Returns the first fault, or an empty string if there is none.
std::string check_allocation(const Graph& graph, std::span<const Step> steps,
                             std::span<const Place> places);

}  // namespace genslc::backend::i915
