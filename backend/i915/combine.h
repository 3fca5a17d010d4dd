// Rewrites of the selected graph that need to know how often each node is used.

#pragma once

#include "backend/i915/select.h"

namespace genslc::backend::i915 {

// Drops dead nodes, forms MADs, and folds each move into the node that it alone reads.
void combine(Graph& graph);

// k + (a * b + c * d) becomes a * b + (c * d + k), which saves the ADD but may spoil a dot product.
void sink_addends(Graph& graph);

// Gives a home to each coordinate that is not in place in a T register or in another read's result.
// With `shares`, a node that has other users too moves there rather than being copied.
void place_coordinates(Graph& graph, const std::vector<bool>& is_in_input, bool shares);

}  // namespace genslc::backend::i915
