#pragma once

#include <string>

#include "isa/target.h"

namespace genslc::tools {

// Prints the kernel in a file of raw bytes, whichever compiler made it. An i915 program is also
// checked against the hardware's rules, which for i915 takes no launch state. Throws if the file
// cannot be read or breaks a rule.
void print_disassembly(const isa::Target& target, const std::string& path,
                       const std::string& expanded_path);

}  // namespace genslc::tools
