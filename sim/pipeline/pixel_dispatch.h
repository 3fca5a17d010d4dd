// What a driver must get right about the dispatch of pixel threads: rule L2.
#pragma once

#include "sim/draw.h"

namespace genslc::sim {

// Throws Trap.
void check_pixel_dispatch(const Draw& draw);

}  // namespace genslc::sim
