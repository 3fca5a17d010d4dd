#include "tools/genslc-mesa/settings.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "tools/common/files.h"
#include "tools/genslc-mesa/gpus.h"
#include "tools/genslc-mesa/switches.h"

namespace genslc::tools::mesa {
namespace {

CLI::Option* add_path(CLI::App& app, const char* name, const char* type,
                      std::filesystem::path& path, const char* description) {
  const auto store = [name, &path](const std::string& text) {
    if (text.empty()) throw ToolError(fmt::format("{} needs a path", name));
    path = std::filesystem::absolute(text);
  };
  return app.add_option_function<std::string>(name, store, description)->type_name(type);
}

void add_list(CLI::App& app, const char* name, const char* type, std::string& list,
              std::string (*problem)(const std::string&), const char* description) {
  app.add_option(name, list, description)->type_name(type)->check(CLI::Validator(problem, ""));
}

void add_options(CLI::App& app, Settings& settings) {
  app.add_option("--simulate", settings.mocked_target, "Run on a simulated GPU")
      ->type_name("TARGET")
      ->check(CLI::IsMember(simulated_targets()));
  app.add_option("--mock", settings.mocked_target, "Only compile, for a GPU that executes nothing")
      ->type_name("TARGET")
      ->check(CLI::IsMember(mocked_targets()))
      ->excludes("--simulate");
  app.add_flag("--zink", settings.uses_zink, "Run OpenGL through Zink, on the Vulkan driver");

  Switches& switches = settings.switches;
  add_list(app, "--stages", "STAGE,...", switches.stages, problem_of_stages,
           "Give genslc only these stages, or 'none'");
  add_list(app, "--only", "HASH[-HASH],...", switches.only, problem_of_hashes,
           "Give genslc only the shaders with these hashes");
  add_list(app, "--skip", "HASH[-HASH],...", switches.skip, problem_of_hashes,
           "Leave the shaders with these hashes to Mesa");
  app.add_flag("--internal", switches.takes_internal_kernels,
               "Also give genslc Mesa's own kernels, as a test");

  app.add_flag("--no-cache", settings.disables_caches,
               "Turn Mesa's caches off, as --save, --kernels and --report do");
  add_path(app, "--log", "FILE", settings.log, "Append a line for each compile");
  add_path(app, "--save", "DIR", settings.saved_shaders, "Save the IR of each shader");
  add_path(app, "--kernels", "DIR", settings.saved_kernels, "Save both compilers' machine code");
  app.add_flag("--report", settings.reports, "At the end, compare both compilers' kernels")
      ->excludes("--kernels");
  add_path(app, "-o,--output", "FILE", settings.output, "Where --report or --self-test writes");

  app.add_flag("--self-test", settings.tests_itself,
               "Run piglit scripts under both compilers, and write a file for a bug report")
      ->excludes("--mock", "--log", "--save", "--kernels", "--report");
  app.add_option("--scripts", settings.scripts, "How many scripts the self-test runs")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000))
      ->needs("--self-test");
  add_path(app, "--piglit", "DIR", settings.piglit, "Where piglit is, if not in Debian's place")
      ->needs("--self-test");
  app.add_flag("--version", settings.prints_version, "Print the versions and the GPU")
      ->excludes("--self-test");
}

std::vector<std::string> command_of(const CLI::App& app) {
  std::vector<std::string> command = app.remaining();
  if (command.empty() || !command[0].starts_with('-')) return command;
  if (command[0] != "--") throw ToolError(fmt::format("unknown option '{}'", command[0]));
  return {command.begin() + 1, command.end()};
}

}  // namespace

std::optional<Settings> parse_command_line(int count, char** words) {
  CLI::App app("Runs an OpenGL or Vulkan program on Mesa, with genslc as the shader compiler.",
               "genslc-mesa");
  app.prefix_command();
  app.get_formatter()->label("OPTIONS", "OPTIONS] [PROGRAM ARGS...");
  app.footer("Example: genslc-mesa --simulate=skl --report vkcube --c 3");
  Settings settings;
  add_options(app, settings);
  try {
    app.parse(count, words);
  } catch (const CLI::CallForHelp&) {
    write_file("-", app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw ToolError(error.what());
  }

  settings.simulates = app.count("--simulate") != 0;
  settings.command = command_of(app);
  const bool runs_program = !settings.tests_itself && !settings.prints_version;
  if (runs_program && settings.command.empty()) throw ToolError("no program to run; see --help");
  if (!runs_program && !settings.command.empty())
    throw ToolError("--self-test and --version take no program");
  if (!settings.output.empty() && !settings.reports && !settings.tests_itself)
    throw ToolError("--output requires --report or --self-test");
  if (settings.tests_itself && settings.output.empty())
    settings.output = std::filesystem::absolute("genslc-self-test.txt");
  return settings;
}

}  // namespace genslc::tools::mesa
