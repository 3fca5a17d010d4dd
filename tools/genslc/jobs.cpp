#include "tools/genslc/jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "driver/assembly.h"
#include "ir/text.h"
#include "tools/common/files.h"

namespace genslc::tools {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> output_of(std::span<const InputFile> inputs, const CommandLine& line) {
  if (line.output) return line.output;
  if (line.emit == Emit::preprocessed) return "-";
  const bool asks_for_file = line.separately || line.emit;
  if (!asks_for_file && line.statistics != StatisticsFormat::none) return std::nullopt;

  fs::path stem = fs::path(inputs.front().path).filename();
  if (stem.extension() == ".glsl") stem.replace_extension();
  if (!asks_for_file || inputs.size() > 1 || stem == "-") stem = "a";
  constexpr const char* suffixes[] = {".o", ".bin", ".s", ".spv", ".ir"};
  return stem.string() + suffixes[static_cast<size_t>(line.emit.value_or(Emit::object))];
}

void check_outputs(std::span<const Job> jobs, const CommandLine& line) {
  std::set<fs::path> inputs;
  for (const InputFile& input : line.inputs) inputs.insert(fs::weakly_canonical(input.path));
  std::set<std::string> outputs;
  for (const Job& job : jobs) {
    if (!job.output || (job.output == "-" && line.emit == Emit::preprocessed)) continue;
    const std::string& output = *job.output;
    if (!outputs.insert(output).second) {
      throw ToolError(fmt::format("several inputs would be written to '{}'", output));
    }
    if (output != "-" && inputs.contains(fs::weakly_canonical(output))) {
      throw ToolError(fmt::format("the output '{}' is also an input", output));
    }
    if (output.ends_with(".spv") && !line.emit) {
      throw ToolError(fmt::format(
          "'{}' would hold machine code; say which is meant with --emit=spirv or --emit=object",
          output));
    }
  }
}

template <class Items>
const auto& only(const Items& stages, std::string_view kind) {
  if (stages.size() != 1) throw ToolError(fmt::format("--emit={} takes a single stage", kind));
  return stages.front();
}

std::string machine_code(const driver::Object& object, Emit emit) {
  if (emit == Emit::assembly) return driver::object_assembly(object);
  if (emit == Emit::raw && object.i915) return std::string(as_text(object.i915->packet));
  if (emit == Emit::raw) return std::string(as_text(only(object.stages, "raw").kernels[0].code));
  return std::string(as_text(driver::write_object(object)));
}

std::optional<std::string> preprocess(std::span<const driver::Input> inputs,
                                      const driver::Options& options, JobResult& result) {
  std::string text;
  for (const driver::Input& input : inputs) {
    const auto part = frontend::preprocess_glsl(input.source, options.glsl, result.diagnostics);
    if (!part) return std::nullopt;
    text += *part;
  }
  return text;
}

std::optional<std::string> build(std::span<const driver::Input> inputs,
                                 const driver::Options& options, Emit emit, JobResult& result) {
  if (emit == Emit::preprocessed) return preprocess(inputs, options, result);
  const auto modules = driver::to_spirv(inputs, options, result.diagnostics);
  if (!modules) return std::nullopt;
  if (emit == Emit::spirv && only(*modules, "spirv").assembly)
    throw ToolError("an ARB program has no SPIR-V; --emit=ir shows what it becomes");
  if (emit == Emit::spirv) return std::string(as_text(only(*modules, "spirv").spirv.words));

  auto pipeline = driver::to_ir(*modules, options, result.diagnostics);
  if (!pipeline) return std::nullopt;
  if (emit == Emit::ir) {
    std::string text;
    for (const ir::Shader& shader : pipeline->shaders) text += ir::print(shader);
    return text;
  }
  result.object = driver::to_object(std::move(*pipeline), options, result.diagnostics);
  if (!result.object) return std::nullopt;
  return machine_code(*result.object, emit);
}

void apply_warning_options(const CommandLine& line, JobResult& result) {
  if (line.hide_warnings) {
    std::erase_if(result.diagnostics,
                  [](const driver::Diagnostic& one) { return !one.is_error(); });
  }
  if (!line.warnings_are_errors || result.diagnostics.empty()) return;
  for (driver::Diagnostic& one : result.diagnostics) {
    one.severity = driver::Diagnostic::Severity::error;
  }
  result.bytes.reset();
}

}  // namespace

std::vector<Job> plan_jobs(const CommandLine& line) {
  if (line.inputs.empty()) throw ToolError("no input files");
  if (line.statistics != StatisticsFormat::none && line.emit >= Emit::spirv) {
    throw ToolError("--stats needs machine code, which -E, --emit=spirv and --emit=ir do not make");
  }
  std::vector<Job> jobs;
  if (line.separately) {
    for (const InputFile& input : line.inputs) jobs.push_back({{input}});
  } else {
    jobs.push_back({line.inputs});
  }
  for (Job& job : jobs) job.output = output_of(job.inputs, line);
  check_outputs(jobs, line);
  return jobs;
}

JobResult run_job(const Job& job, const CommandLine& line) {
  JobResult result;
  driver::Options options = line.options;
  // As with glslc, SPIR-V for a driver holds no file names.
  options.glsl.line_information = line.emit != Emit::spirv;
  if (line.print_ir) {
    options.pipeline.after_pass = [&](std::string_view pass, const ir::Shader& shader) {
      result.printed_ir += fmt::format("# {} after {}\n{}\n", driver::short_name(shader.stage()),
                                       pass, ir::print(shader));
    };
  }
  std::vector<driver::Input> inputs;
  for (const InputFile& file : job.inputs) {
    std::ranges::move(inputs_of({read_file(file.path), file.stage}, options),
                      std::back_inserter(inputs));
  }
  result.bytes = build(inputs, options, line.emit.value_or(Emit::object), result);
  apply_warning_options(line, result);
  return result;
}

}  // namespace genslc::tools
