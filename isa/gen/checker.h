// Finds code that encodes but would hang or misbehave on hardware. docs/hardware-checks.md lists
// the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/gen/assembler.h"
#include "isa/gen/launch_state.h"

namespace genslc::gen {

struct Violation {
  std::string_view rule;  // Such as "R3".
  std::string_view problem;
  unsigned instruction = 0;  // An index into the listing.
};

// Checks the kernel of width `simd` that `state` launches.
std::vector<Violation> check(const isa::Target& target, const Listing& listing,
                             const LaunchState& state, unsigned simd);

// Only the rules that need no launch state.
std::vector<Violation> check(const isa::Target& target, const Listing& listing);

// The rule, the problem, and the instruction with its offset.
std::string describe(const Violation& violation, const Listing& listing);

}  // namespace genslc::gen
