#include "tools/genslc/jobs.h"

#include <fmt/core.h>

#include <set>

#include "tools/common/files.h"

namespace genslc::tools {
namespace {

namespace fs = std::filesystem;

std::string default_name(std::span<const InputFile> inputs, const CommandLine& line) {
  constexpr const char* suffixes[] = {".o", ".bin", ".s", ".o", ".spv", ".spvasm", ".ir"};
  fs::path stem = fs::path(inputs.front().path).filename();
  for (const char* dropped : {".glsl", ".spvasm", ".o"}) {
    if (stem.extension() == dropped) stem.replace_extension();
  }
  if (!(line.output.is_requested || line.separately) || inputs.size() > 1 || stem == "-")
    stem = "a";
  const std::string name = stem.string() + suffixes[static_cast<size_t>(line.output.compiled)];
  return line.output.embedding == Embedding::header ? name + ".h" : name;
}

Job plan(std::vector<InputFile> inputs, const CommandLine& line) {
  const OutputOptions& output = line.output;
  const std::string name = default_name(inputs, line);
  Job job{.inputs = std::move(inputs), .rule_target = name};
  if (output.emit == Emit::dependencies) {
    job.depfile = line.dependencies.path.value_or(output.path.value_or("-"));
    return job;
  }
  const bool is_only_a_report =
      output.emit == Emit::none ||
      (line.reports.is_wanted() && !output.is_requested && !output.is_spirv());
  job.output = output.path;
  if (!job.output && !is_only_a_report) job.output = output.emit == Emit::preprocessed ? "-" : name;
  if (output.path.value_or("-") != "-") job.rule_target = *output.path;
  if (line.dependencies.beside_output)
    job.depfile = line.dependencies.path.value_or(job.rule_target + ".d");
  return job;
}

void check_outputs(std::span<const Job> jobs, const CommandLine& line) {
  const auto identity = [](const std::string& path) {
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? fs::path(path) : canonical;
  };
  std::set<fs::path> inputs, outputs;
  for (const InputFile& input : line.inputs) inputs.insert(identity(input.path));
  for (const std::string& path : line.dependencies.settings_files) inputs.insert(identity(path));
  const auto claim = [&](const std::optional<std::string>& path) {
    if (!path || (path == "-" && line.output.emit >= Emit::preprocessed)) return;
    if (path != "/dev/null" && !outputs.insert(identity(*path)).second)
      throw ToolError(fmt::format("several outputs would be written to '{}'", *path));
    if (path != "-" && inputs.contains(identity(*path)))
      throw ToolError(fmt::format("the output '{}' is also an input", *path));
  };
  for (const Job& job : jobs) {
    if (job.output && line.targets.size() > 1 && line.output.emit < Emit::none)
      throw ToolError("machine code is written for one target; several go only with a report");
    claim(job.output);
    claim(job.depfile);
  }
  claim(line.reports.statistics_path);
  claim(line.reports.html_path);
  if (line.reports.new_baseline_path != line.reports.baseline_path)
    claim(line.reports.new_baseline_path);
}

}  // namespace

std::vector<Job> plan_jobs(const CommandLine& line) {
  std::vector<Job> jobs;
  if (line.separately) {
    for (const InputFile& input : line.inputs) jobs.push_back(plan({input}, line));
  } else {
    jobs.push_back(plan(line.inputs, line));
  }
  check_outputs(jobs, line);
  return jobs;
}

}  // namespace genslc::tools
