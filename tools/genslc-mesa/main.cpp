#include <fmt/core.h>

#include "tools/common/files.h"
#include "tools/genslc-mesa/environment.h"
#include "tools/genslc-mesa/gpus.h"
#include "tools/genslc-mesa/outputs.h"
#include "tools/genslc-mesa/process.h"
#include "tools/genslc-mesa/report.h"
#include "tools/genslc-mesa/version.h"

namespace genslc::tools::mesa {
namespace {

// As `env` and `timeout` do, this sets our own failure apart from the program's usual ones.
constexpr int own_failure = 125;

[[noreturn]] void run_self_test(const Installation& installation, const Settings& settings) {
  std::vector<std::string> command = {
      "python3",  "-B",           installation.self_test(), installation.program(),
      "--output", settings.output};
  if (settings.simulates) command.push_back("--simulate=" + settings.mocked_target);
  if (settings.uses_zink) command.emplace_back("--zink");
  if (settings.scripts) command.push_back(fmt::format("--scripts={}", *settings.scripts));
  if (!settings.piglit.empty()) command.push_back("--piglit=" + settings.piglit.string());
  export_switches(settings.switches);
  become(command);
}

// Returns the program's status from waitpid.
int run_and_report(const Installation& installation, const Settings& settings) {
  const TemporaryFolder scratch;
  Settings recording = settings;
  recording.log = scratch.path() / "log";
  recording.saved_kernels = scratch.path() / "kernels";
  prepare_outputs(recording);
  export_all(installation, recording);
  const int status = run_child(settings.command);

  const std::string log = contents_of(recording.log);
  if (!settings.log.empty()) append_to_file(settings.log, log);
  write_file(settings.output.empty() ? "/dev/stderr" : settings.output,
             compare_kernels(recording.saved_kernels) + summarise_log(log));
  return status;
}

[[noreturn]] void run(const Installation& installation, const Settings& settings) {
  installation.mesa();  // A missing build is reported before a missing GPU.
  if (settings.mocked_target.empty()) require_intel_gpu();
  prepare_outputs(settings);
  if (settings.tests_itself) run_self_test(installation, settings);
  if (settings.reports) end_like_child(run_and_report(installation, settings));
  export_all(installation, settings);
  become(settings.command);
}

}  // namespace
}  // namespace genslc::tools::mesa

int main(int count, char** words) try {
  using namespace genslc::tools::mesa;
  const std::optional<Settings> settings = parse_command_line(count, words);
  if (!settings) return 0;
  const Installation installation;
  if (!settings->prints_version) run(installation, *settings);
  genslc::tools::write_file("-", version_text(installation, *settings));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "genslc-mesa: error: {}\n", error.what());
  return genslc::tools::mesa::own_failure;
}
