#pragma once

#include <string>

#include "isa/target.h"

namespace genslc::tools {

// Prints the kernel in a file of raw bytes, whichever compiler made it. An i915 program needs no
// launch state to be judged, so it is also checked. Throws if it cannot be read or breaks a rule.
void print_disassembly(const isa::Target& target, const std::string& path,
                       const std::string& expanded_path);

}  // namespace genslc::tools
