#include <CLI/CLI.hpp>

#include "tools/genslc-run/batch.h"

int main(int count, char** words) try {
  CLI::App app("Compiles shaders and runs them on a simulated Intel GPU.", "genslc-run");
  genslc::tools::BatchSettings settings;
  CLI::Option* check = app.add_flag(
      "--check", settings.check, "Compare with the interpreter on seeded inputs, not with probes");
  app.add_flag("--weak-memory", settings.weak_memory,
               "Interleave compute threads, with stale caches and delayed writes");
  app.add_option("--seed", settings.seed, "Of the inputs of --check, and of --weak-memory")
      ->capture_default_str();
  app.add_option("--target", settings.target, "The GPU")->capture_default_str();
  app.add_option("-j", settings.threads, "Threads")->check(CLI::Range(1, 1024));
  app.add_option("--image", settings.image, "Save what the script drew")
      ->type_name("FILE.png")
      ->excludes(check);
  app.add_option("--window", settings.window, "Pixels a side, unless a script has a SIZE")
      ->check(CLI::Range(1, 4096))
      ->capture_default_str();
  app.add_option("--trace", settings.trace,
                 "Print each instruction as one invocation sees it:\n"
                 "frag:X,Y, vert:VERTEX[,INSTANCE] or comp:X,Y,Z,INVOCATION");
  app.add_option("--simd", settings.simd, "Build only this width")
      ->check(CLI::IsMember({8, 16, 32}));
  app.add_option("--registers", settings.registers, "Allocate only this many, to force spills")
      ->check(CLI::Range(1, 128));
  app.add_option("-O", settings.level, "-O0 does not optimise");
  app.add_option("-f", settings.flags, "-fno-NAME leaves out an optimisation")
      ->allow_extra_args(false);
  app.add_option("PATH", settings.paths, "Shaders, or folders of them")->required();

  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  }
  return genslc::tools::run_batch(settings) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "genslc-run: error: " << error.what() << '\n';
  return 1;
}
