#pragma once

#include <set>

#include "tools/genslc/command_line.h"

namespace genslc::tools {

// Applies each value that names one of the module's specialization constants, and adds its index to
// `used`. Throws ToolError for a value that does not suit the constant's type.
void specialize(driver::Module& module, std::span<const SpecializationValue> values,
                const driver::Options& options, std::set<size_t>& used);

std::vector<report::Setting> constants_of(const ir::Shader& shader,
                                          std::span<const SpecializationValue> values);

}  // namespace genslc::tools
