#include <CLI/CLI.hpp>

#include "tools/common/files.h"
#include "tools/common/settings.h"
#include "tools/genslc-db/disassemble.h"
#include "tools/genslc-db/dumps.h"
#include "tools/genslc-db/report.h"
#include "tools/genslc-db/rules.h"
#include "tools/genslc-db/stats.h"

namespace {

using namespace genslc::tools;

CLI::App& add_compiling_command(CLI::App& app, const char* name, const char* description,
                                StatsSettings& settings) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("--target", settings.target, "The GPU")->capture_default_str();
  command.add_option("-j", settings.threads, "Threads")->check(CLI::Range(1, 1024));
  command.add_option("--simd", settings.simd, "Build only this width")
      ->check(CLI::IsMember({8, 16, 32}));
  command.add_option("-O", settings.level, "-O0 does not optimise");
  command.add_option("-f", settings.flags, "-fno-NAME leaves out an optimisation")
      ->allow_extra_args(false);
  command.add_option("PATH", settings.paths, "Shaders, or folders of them")->required();
  return command;
}

}  // namespace

int main(int count, char** words) try {
  CLI::App app("Measures genslc on collections of shaders.", "genslc-db");
  app.require_subcommand(1);

  StatsSettings settings;
  CLI::App& stats =
      add_compiling_command(app, "stats", "Print a line of CSV for each kernel", settings);
  stats.add_option("--repeat", settings.repeat, "Report the fastest of this many compiles")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  stats.add_option("--dump", settings.dump, "Write DIR/SHADER/STAGE.simdN.bin and .asm")
      ->type_name("DIR");
  const CLI::App& rules =
      add_compiling_command(app, "rules", "Count how often each rewrite rule fires", settings);

  std::string folder;
  CLI::App& estimate =
      *app.add_subcommand("estimate", "Print a line of CSV for each kernel that --dump wrote");
  estimate.add_option("--target", settings.target, "The GPU")->capture_default_str();
  estimate.add_option("DIR", folder)->required();

  CLI::App& verify = *app.add_subcommand(
      "verify", "Check each kernel that --dump wrote against the hardware's rules");
  verify.add_option("--target", settings.target, "The GPU")->capture_default_str();
  verify.add_option("DIR", folder)->required();

  std::string dumped;
  CLI::App& disassemble = *app.add_subcommand("disassemble", "Print one kernel that --dump wrote");
  disassemble.add_option("--target", settings.target, "The GPU")->capture_default_str();
  disassemble.add_option("FILE", dumped)->required();
  std::string expanded;
  disassemble
      .add_option("--expand", expanded,
                  "Also write it without compaction, for tools that know none")
      ->type_name("OUT");

  std::string before;
  std::string after;
  CLI::App& compare =
      *app.add_subcommand("report", "Say what is helped and HURT between two outputs of stats");
  compare.add_option("BEFORE.csv", before)->required();
  compare.add_option("AFTER.csv", after)->required();

  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  }
  if (stats) print_stats(settings);
  if (rules) print_rule_counts(settings);
  if (estimate) print_estimates(target_named(settings.target), folder);
  if (verify) return verify_kernels(target_named(settings.target), folder) ? 0 : 1;
  if (disassemble) print_disassembly(target_named(settings.target), dumped, expanded);
  if (compare) write_file("-", report(before, after));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "genslc-db: error: " << error.what() << '\n';
  return 1;
}
