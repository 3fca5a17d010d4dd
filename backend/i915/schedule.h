#pragma once

#include "backend/channels/packer.h"
#include "backend/i915/select.h"

namespace genslc::backend::i915 {

using channels::Pack;

// A phase is a batch of texture instructions, then arithmetic.
struct Step {
  const Pack* pack;
  unsigned phase;
};

// Each texture instruction goes in the first phase that can take it, which gives the fewest phases.
// A smaller `batch_limit` trades phases for temporaries.
std::vector<Step> schedule(const Graph& graph, const std::vector<Pack>& packs, size_t batch_limit);

}  // namespace genslc::backend::i915
