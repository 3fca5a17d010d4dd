#include "tools/common/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/common/files.h"

namespace genslc::tools {

const isa::Target& target_named(std::string_view name) {
  if (const isa::Target* target = isa::find_target_for_device(name)) return *target;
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
  const std::vector<std::string_view> names = driver::optimisation_names();
  if (std::ranges::count(names, flag.substr(3)) == 0) {
    throw ToolError(
        fmt::format("no optimisation '{}'; there are {}", flag.substr(3), fmt::join(names, ", ")));
  }
  options.disabled.emplace_back(flag.substr(3));
}

}  // namespace genslc::tools
