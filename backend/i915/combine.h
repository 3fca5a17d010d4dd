// Rewrites of the selected graph that depend on how often each node is used.

#pragma once

#include "backend/i915/select.h"

namespace genslc::backend::i915 {

// Removes dead nodes, forms MADs, and folds each move into its source if it is the only user.
void combine(Graph& graph);

// k + (a * b + c * d) becomes a * b + (c * d + k), which saves the ADD but may spoil a dot product.
void sink_addends(Graph& graph);

// Gives a home to each texture coordinate, unless it is already in place in a T register or in the
// result of another read. With `shares`, a node that has other users too is computed directly in
// that home instead of being copied there.
void place_coordinates(Graph& graph, const std::vector<bool>& is_in_input, bool shares);

}  // namespace genslc::backend::i915
