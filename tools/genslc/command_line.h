// glslc's command line. It is read by hand because the order of its arguments matters.

#pragma once

#include "driver/compiler.h"
#include "tools/report/budget.h"

namespace genslc::tools {

// Those up to `none` need machine code.
enum class Emit : uint8_t {
  object,
  raw,
  assembly,
  none,
  spirv,
  spirv_assembly,
  ir,
  verdict,  // Only whether the source compiles.
  preprocessed,
  dependencies,
};
enum class Embedding : uint8_t { binary, numbers, initialiser, header };
enum class StatisticsFormat : uint8_t { none, text, full, json, shader_db };
enum class Optimisation : uint8_t { unstated, none, speed, size };
enum class MessageStyle : uint8_t { plain, source, colour };

struct InputFile {
  enum class Language : uint8_t { by_name, glsl, hlsl };

  std::string path;
  std::optional<frontend::SourceStage> stage;
  Language language = Language::by_name;
  std::string entry_point;  // From the last -fentry-point ahead of it.
};

struct OutputOptions {
  std::optional<std::string> path;
  Emit emit = Emit::object;
  Emit compiled = Emit::object;  // What `emit` would be without -E or -M.
  bool is_requested = false;     // By -c, -S or --emit. Otherwise a report alone writes no code.
  std::optional<Embedding> embedding;
  std::string symbol;
  bool debug = false;
  Optimisation optimisation = Optimisation::unstated;
  std::optional<unsigned> max_id_bound;

  bool is_spirv() const { return emit == Emit::spirv || emit == Emit::spirv_assembly; }
};

struct DependencyOptions {
  bool beside_output = false;
  bool phony_targets = false;
  std::optional<std::string> path;
  std::vector<std::string> targets;         // As they are to be written.
  std::vector<std::string> settings_files;  // Those that the command line names.
};

struct ReportOptions {
  StatisticsFormat statistics = StatisticsFormat::none;
  std::optional<std::string> statistics_path, html_path, baseline_path, new_baseline_path;
  std::vector<report::Limit> limits;
  std::string root;

  bool is_wanted() const { return statistics != StatisticsFormat::none || needs_analysis(); }
  bool needs_analysis() const {
    return statistics == StatisticsFormat::full || statistics == StatisticsFormat::json ||
           html_path || baseline_path || new_baseline_path || !limits.empty();
  }
};

struct WarningOptions {
  bool hidden = false;
  bool are_errors = false;
  bool spills = false;
  bool lost_simd = false;
};

struct SpecializationValue {
  std::string constant;  // An id or a name.
  std::string value;
};

struct CommandLine {
  enum class Action : uint8_t { compile, help, manual, version, list_passes, show_limits };

  Action action = Action::compile;
  std::vector<InputFile> inputs;
  std::string last_entry_point;  // Also for SPIR-V that stands ahead of every -fentry-point.
  bool separately = false;
  OutputOptions output;
  DependencyOptions dependencies;
  ReportOptions reports;
  WarningOptions warnings;
  std::optional<MessageStyle> message_style;
  bool print_ir = false;
  bool print_mir = false;
  unsigned threads = 1;
  std::vector<const isa::Target*> targets;  // At least one.
  std::vector<SpecializationValue> specializations;
  driver::Options options;

  bool needs_machine_code() const {
    return output.emit <= Emit::none || reports.is_wanted() || warnings.spills ||
           warnings.lost_simd;
  }
};

// Called `glslc`, the program writes SPIR-V unless it is told otherwise. Throws ToolError.
CommandLine parse_command_line(std::string_view program,
                               std::span<const std::string_view> arguments);

}  // namespace genslc::tools
