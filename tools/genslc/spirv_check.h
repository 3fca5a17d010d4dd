// Validates a module with SPIRV-Tools before it is written.

#pragma once

#include "driver/compiler.h"

namespace genslc::tools {

inline constexpr std::string_view invalid_output = "the SPIR-V would be invalid: ";

// Returns the first validation error, with a source line if the module's OpLine instructions give
// one. The rules are those of the module's API, with every block layout that an extension allows.
std::optional<driver::Diagnostic> find_spirv_fault(const driver::Module& module,
                                                   const frontend::GlslOptions& options);

}  // namespace genslc::tools
