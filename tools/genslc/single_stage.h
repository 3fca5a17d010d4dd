#pragma once

#include <fmt/core.h>

#include "tools/common/files.h"

namespace genslc::tools {

// Returns the single stage for a kind of output that holds only one. Throws ToolError if there is
// not exactly one.
template <class Items>
auto& only(Items& stages, std::string_view kind) {
  if (stages.size() != 1)
    throw ToolError(fmt::format("{} holds a single stage; -c compiles each file on its own", kind));
  return stages.front();
}

}  // namespace genslc::tools
