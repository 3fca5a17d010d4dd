// Finds code that can be encoded but would hang or misbehave on hardware. docs/hardware-checks.md
// lists the rules.
//
// The rules come from the instruction set volumes of Intel's manuals (G45 volume 4, Sandy Bridge
// volume 4 part 2, Ivy Bridge volume 4 part 3, Broxton volume 6) and from their workaround volumes.
// They were checked against Mesa's brw_eu_validate.c and IGC's visa/HWConformity.cpp.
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

// Checks only the rules that need no launch state.
std::vector<Violation> check(const isa::Target& target, const Listing& listing);

// Formats the rule, the problem, and the instruction with its offset.
std::string describe(const Violation& violation, const Listing& listing);

}  // namespace genslc::gen
