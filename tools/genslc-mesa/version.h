#pragma once

#include "tools/genslc-mesa/installation.h"
#include "tools/genslc-mesa/settings.h"

namespace genslc::tools::mesa {

// Returns a line each for this program, the compiler's library, Mesa and the GPU.
std::string version_text(const Installation& installation, const Settings& settings);

}  // namespace genslc::tools::mesa
