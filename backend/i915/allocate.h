#pragma once

#include "backend/i915/schedule.h"

namespace genslc::backend::i915 {

struct Place {
  hw::Register reg;
  uint8_t channels = 0;
};

// The place of each node. It takes more temporaries than there are if it must.
std::vector<Place> allocate(const Graph& graph, const channels::Bundles& bundles,
                            std::span<const Step> steps);

}  // namespace genslc::backend::i915
