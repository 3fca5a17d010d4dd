#pragma once

#include <string_view>

#include "frontend/diagnostic.h"

namespace genslc::frontend {

// Adds the messages in one of glslang's logs. Those that name no file are about `file`.
void read_log(std::string_view log, std::string_view file, Diagnostics& diagnostics);

}  // namespace genslc::frontend
