#include <CLI/CLI.hpp>

#include "tools/genslc-db/stats.h"

int main(int count, char** words) try {
  CLI::App app("Measures genslc on collections of shaders.", "genslc-db");
  app.require_subcommand();

  genslc::tools::StatsSettings settings;
  CLI::App& stats = *app.add_subcommand("stats", "Print a line of CSV for each kernel");
  stats.add_option("--target", settings.target, "The GPU")->capture_default_str();
  stats.add_option("-j", settings.threads, "Threads")->check(CLI::Range(1, 1024));
  stats.add_option("--repeat", settings.repeat, "Report the fastest of this many compiles")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  stats.add_option("--dump", settings.dump, "Write DIR/SHADER/STAGE.simdN.bin and .asm")
      ->type_name("DIR");
  stats.add_option("--simd", settings.simd, "Build only this width")
      ->check(CLI::IsMember({8, 16, 32}));
  stats.add_option("-O", settings.level, "-O0 does not optimise");
  stats.add_option("-f", settings.flags, "-fno-NAME leaves out an optimisation")
      ->allow_extra_args(false);
  stats.add_option("PATH", settings.paths, "Shaders, or folders of them")->required();

  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  }
  genslc::tools::print_stats(settings);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "genslc-db: error: " << error.what() << '\n';
  return 1;
}
