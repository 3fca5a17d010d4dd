#pragma once

#include <string_view>

#include "frontend/diagnostic.h"

namespace genslc::frontend {

// Parses one of glslang's logs into diagnostics. Messages that name no file are attributed to
// `file`.
void read_log(std::string_view log, std::string_view file, Diagnostics& diagnostics);

}  // namespace genslc::frontend
