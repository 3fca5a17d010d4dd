#include "tools/common/settings.h"

#include <fmt/core.h>

#include "tools/common/files.h"

namespace genslc::tools {

const isa::Target& target_named(std::string_view name) {
  if (const isa::Target* target = isa::find_target(name)) return *target;
  throw ToolError(fmt::format("no target '{}'; the targets are {}", name, target_names()));
}

std::string target_names() {
  std::string names;
  for (const isa::Target& target : isa::targets()) {
    names.append(names.empty() ? "" : ", ").append(target.name);
  }
  return names;
}

void disable_pass(std::string_view flag, driver::PipelineOptions& options) {
  if (!flag.starts_with("no-")) throw ToolError(fmt::format("unknown option '-f{}'", flag));
  options.disabled.emplace_back(flag.substr(3));
}

}  // namespace genslc::tools
