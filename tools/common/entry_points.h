// Decides which entry points of a SPIR-V module are compiled, and which of them are linked.

#pragma once

#include "driver/compiler.h"

namespace genslc::tools {

// Inputs that are linked into one pipeline.
struct InputGroup {
  std::vector<driver::Input> inputs;
  // The name that distinguishes this group from the other groups of its module. It is empty if
  // there are no others.
  std::string entry_point;
};

// An input that names several entry points, separated by commas, becomes one input for each. If a
// module is the only input and no entry point is chosen, each of its entry points gets a group. But
// if `links` is set and they are the stages of one pipeline, they all form one group.
std::vector<InputGroup> group_entry_points(std::span<const driver::Input> inputs,
                                           const driver::Options& options, bool links);

}  // namespace genslc::tools
