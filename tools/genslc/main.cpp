#include <fmt/format.h>

#include "frontend/glsl/builtin_limits.h"
#include "tools/common/files.h"
#include "tools/genslc/heap.h"
#include "tools/genslc/help.h"
#include "tools/genslc/messages.h"
#include "tools/genslc/session.h"

namespace genslc::tools {
namespace {

std::string limits_text(const CommandLine& line) {
  frontend::BuiltinLimits changes = line.options.glsl.limits;
  if (!line.output.is_spirv()) changes.merge(driver::builtin_limits_of(*line.targets[0]));
  std::string text;
  for (const auto& [name, value] : frontend::all_builtin_limits(changes))
    text += fmt::format("{} {}\n", name, value);
  return text;
}

bool run(const CommandLine& line) {
  tune_heap(line.threads);
  switch (line.action) {
    case CommandLine::Action::compile: return run_session(line);
    case CommandLine::Action::help: write_file("-", help_text()); break;
    case CommandLine::Action::manual: write_file("-", manual_page()); break;
    case CommandLine::Action::version: write_file("-", version_text()); break;
    case CommandLine::Action::show_limits: write_file("-", limits_text(line)); break;
    case CommandLine::Action::list_passes:
      write_file("-", fmt::format("{}\n", fmt::join(driver::optimisation_names(), "\n")));
      break;
  }
  return true;
}

int fail(const std::string& message) {
  Messages(std::nullopt).print_tool_error(message);
  return 1;
}

}  // namespace
}  // namespace genslc::tools

int main(int count, char** words) try {
  const std::vector<std::string_view> arguments(words + 1, words + count);
  return genslc::tools::run(genslc::tools::parse_command_line(words[0], arguments)) ? 0 : 1;
} catch (const std::bad_alloc&) {
  return genslc::tools::fail("out of memory");
} catch (const std::exception& error) {
  return genslc::tools::fail(error.what());
}
