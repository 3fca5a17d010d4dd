#include "tools/genslc-db/stats.h"

#include <fmt/core.h>

#include "driver/assembly.h"
#include "tools/common/parallel.h"
#include "tools/common/settings.h"
#include "tools/genslc-db/measure.h"

namespace genslc::tools {
namespace {

constexpr std::string_view columns =
    "shader,stage,simd,status,instructions,sends,loops,cycles,spills,fills,code_bytes,compile_us\n";

// A spreadsheet would take some first characters for the start of a formula.
bool looks_like_formula(std::string_view text) { return text.find_first_of("=+-@\t\r") == 0; }

std::string csv_field(std::string_view text) {
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string failure_rows(const std::string& name, const Measurement& measurement) {
  const std::string status = csv_field("error: " + measurement.failure);
  if (measurement.stages.empty()) return fmt::format("{},,,{},,,,,,,,\n", name, status);
  std::string rows;
  for (const ir::Stage stage : measurement.stages) {
    rows += fmt::format("{},{},,{},,,,,,,,\n", name, driver::short_name(stage), status);
  }
  return rows;
}

// A stage's time is on its first row only, so that the column can be summed.
std::string rows_of(const ShaderFile& file, const Measurement& measurement) {
  const std::string name = csv_field(looks_like_formula(file.name) ? "./" + file.name : file.name);
  if (!measurement.object) return failure_rows(name, measurement);
  std::string rows;
  for (size_t i = 0; const backend::CompiledStage& stage : measurement.object->stages) {
    std::string time = std::to_string(measurement.microseconds[i++]);
    for (const backend::Kernel& kernel : stage.kernels) {
      const isa::Statistics& s = kernel.statistics;
      rows +=
          fmt::format("{},{},{},ok,{},{},{},{},{},{},{},{}\n", name,
                      driver::short_name(stage.interface.modes.stage), kernel.simd, s.instructions,
                      s.sends, s.loops, s.cycles, s.spills, s.fills, s.code_bytes, time);
      time.clear();
    }
  }
  return rows;
}

void dump(const driver::Object& object, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (const backend::CompiledStage& stage : object.stages) {
    for (const backend::Kernel& kernel : stage.kernels) {
      const std::string stem =
          fmt::format("{}.simd{}", driver::short_name(stage.interface.modes.stage), kernel.simd);
      write_file(folder / (stem + ".bin"), as_text(kernel.code));
      write_file(folder / (stem + ".asm"), driver::kernel_assembly(*object.target, stage, kernel));
    }
  }
}

}  // namespace

driver::Options options_of(const StatsSettings& settings) {
  driver::Options options;
  options.pipeline.target = &target_named(settings.target);
  options.pipeline.simd = settings.simd;
  options.pipeline.optimise = settings.level != 0;
  for (const std::string& flag : settings.flags) disable_pass(flag, options.pipeline);
  return options;
}

void print_stats(const StatsSettings& settings) {
  const driver::Options options = options_of(settings);
  const std::vector<ShaderFile> files = find_shaders(settings.paths);

  write_file("-", columns);
  run_in_order(files.size(), settings.threads, [&](size_t index) {
    const ShaderFile& file = files[index];
    const Measurement measurement = measure(file, options, settings.repeat);
    if (measurement.object && !settings.dump.empty()) {
      dump(*measurement.object, std::filesystem::path(settings.dump) / file.name);
    }
    return [rows = rows_of(file, measurement)] { write_file("-", rows); };
  });
}

}  // namespace genslc::tools
