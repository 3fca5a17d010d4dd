#pragma once

#include "backend/i915/schedule.h"

namespace genslc::backend::i915 {

struct Place {
  hw::Register reg;
  uint8_t channels = 0;
};

// Returns the place of each node. It uses more temporaries than the hardware has if it must.
std::vector<Place> allocate(const Graph& graph, const channels::Bundles& bundles,
                            std::span<const Step> steps);

}  // namespace genslc::backend::i915
