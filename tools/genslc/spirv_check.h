// Holds a module that is about to be written to spirv-val's rules.

#pragma once

#include "driver/compiler.h"

namespace genslc::tools {

inline constexpr std::string_view invalid_output = "the SPIR-V would be invalid: ";

// An error with the source line, as far as the module's OpLine instructions give one. The rules are
// those of the API that the module is for, with every layout of blocks that an extension allows.
std::optional<driver::Diagnostic> find_spirv_fault(const driver::Module& module,
                                                   const frontend::GlslOptions& options);

}  // namespace genslc::tools
