// What is compiled of a SPIR-V module that has several entry points.

#pragma once

#include "driver/compiler.h"

namespace genslc::tools {

// Inputs that are linked into one pipeline.
struct InputGroup {
  std::vector<driver::Input> inputs;
  std::string
      entry_point;  // Tells it from the other groups of its module. Empty if there are none.
};

// An input that names several entry points, with commas between, becomes one for each.
//
// A module that is the only input, and of which no entry point is chosen, gives a group for each
// entry point. If `links` and they are the stages of one pipeline, it gives one group of them all.
std::vector<InputGroup> group_entry_points(std::span<const driver::Input> inputs,
                                           const driver::Options& options, bool links);

}  // namespace genslc::tools
