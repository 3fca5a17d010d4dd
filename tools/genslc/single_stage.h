#pragma once

#include <fmt/core.h>

#include "tools/common/files.h"

namespace genslc::tools {

// The one stage that an output of this kind holds. Throws ToolError.
template <class Items>
auto& only(Items& stages, std::string_view kind) {
  if (stages.size() != 1)
    throw ToolError(fmt::format("{} holds a single stage; -c compiles each file on its own", kind));
  return stages.front();
}

}  // namespace genslc::tools
