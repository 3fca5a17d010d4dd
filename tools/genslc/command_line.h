// glslc's command line. It is read by hand because the order of its arguments matters.

#pragma once

#include "driver/compiler.h"

namespace genslc::tools {

enum class Emit : uint8_t { object, raw, assembly, spirv, ir, preprocessed };
enum class StatisticsFormat : uint8_t { none, text, json };

struct InputFile {
  std::string path;
  std::optional<ir::Stage> stage;
};

struct CommandLine {
  enum class Action : uint8_t { compile, help, version, list_passes };

  Action action = Action::compile;
  std::vector<InputFile> inputs;
  std::optional<std::string> output;
  std::optional<Emit> emit;
  bool separately = false;
  StatisticsFormat statistics = StatisticsFormat::none;
  bool print_ir = false;
  bool hide_warnings = false;
  bool warnings_are_errors = false;
  unsigned threads = 1;
  driver::Options options;
};

// Throws ToolError.
CommandLine parse_command_line(std::span<const std::string_view> arguments);

std::string help_text();

}  // namespace genslc::tools
