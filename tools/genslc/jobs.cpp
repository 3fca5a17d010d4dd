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
  for (const char* dropped : {".glsl", ".hlsl", ".spvasm", ".o"}) {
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
  if (output.emit == Emit::verdict) return job;
  const bool is_only_a_report =
      output.emit == Emit::none ||
      (line.reports.is_wanted() && !output.is_requested && !output.is_spirv());
  job.output = output.path;
  if (!job.output && !is_only_a_report) job.output = output.emit == Emit::preprocessed ? "-" : name;
  if (!is_standard_output(output.path.value_or("-"))) job.rule_target = *output.path;
  if (line.dependencies.beside_output)
    job.depfile = line.dependencies.path.value_or(job.rule_target + ".d");
  return job;
}

void check_outputs(std::span<const Job> jobs, const CommandLine& line) {
  InputFiles inputs;
  for (const InputFile& input : line.inputs) inputs.add(input.path);
  for (const std::string& path : line.dependencies.settings_files) inputs.add(path);
  std::set<fs::path> destinations;
  for (const std::string& path : outputs_of(jobs, line.reports)) {
    // The text of several inputs may go to standard output, one after another.
    if (line.output.emit >= Emit::preprocessed && is_standard_output(path)) continue;
    if (path != "/dev/null" && !destinations.insert(destination_of(path)).second)
      throw ToolError(fmt::format("several outputs would be written to '{}'", path));
    const bool renews_baseline =
        path == line.reports.new_baseline_path && path == line.reports.baseline_path;
    if (!renews_baseline) inputs.check_output(path);
  }
  const bool writes_code = !jobs.empty() && jobs.front().output && line.output.emit < Emit::none;
  if (writes_code && line.targets.size() > 1)
    throw ToolError("machine code is written for one target; several go only with a report");
}

}  // namespace

std::vector<std::string> outputs_of(std::span<const Job> jobs, const ReportOptions& reports) {
  std::vector<std::string> paths;
  const auto add = [&](const auto&... wanted) {
    ((wanted ? paths.push_back(*wanted) : void()), ...);
  };
  for (const Job& job : jobs) add(job.output, job.depfile);
  add(reports.statistics_path, reports.html_path, reports.new_baseline_path);
  return paths;
}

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
