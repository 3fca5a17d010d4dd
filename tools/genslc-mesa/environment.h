// Sets this process's environment, which the program inherits. An option that was not given leaves
// its variable as the user set it. Both functions throw ToolError.
#pragma once

#include "tools/genslc-mesa/installation.h"
#include "tools/genslc-mesa/settings.h"

namespace genslc::tools::mesa {

void export_switches(const Switches& switches);

// Points the loaders at our Mesa, and Mesa at the GPU, the compiler and the outputs.
void export_all(const Installation& installation, const Settings& settings);

}  // namespace genslc::tools::mesa
