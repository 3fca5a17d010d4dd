// What the command line asks for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace genslc::tools::mesa {

// Which shaders genslc takes. Each is a list with commas, or empty for the default.
struct Switches {
  std::string stages;
  std::string only;
  std::string skip;
  bool takes_internal_kernels = false;
};

struct Settings {
  std::string mocked_target;  // Empty for the real GPU.
  bool simulates = false;     // Otherwise a mocked GPU executes nothing.
  bool uses_zink = false;
  bool disables_caches = false;
  Switches switches;
  // These four are absolute or empty, since the program may change its working folder.
  std::filesystem::path log;
  std::filesystem::path saved_shaders;
  std::filesystem::path saved_kernels;
  std::filesystem::path output;

  bool reports = false;
  bool prints_version = false;
  bool tests_itself = false;
  std::optional<unsigned> scripts;
  std::filesystem::path piglit;
  std::vector<std::string> command;
};

// Returns nothing if it has printed the help. Throws ToolError.
std::optional<Settings> parse_command_line(int count, char** words);

}  // namespace genslc::tools::mesa
