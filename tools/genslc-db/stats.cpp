#include "tools/genslc-db/stats.h"

#include <fmt/core.h>

#include "driver/assembly.h"
#include "tools/common/parallel.h"
#include "tools/common/settings.h"
#include "tools/genslc-db/measure.h"
#include "tools/genslc-db/rows.h"

namespace genslc::tools {
namespace {

std::string failure_rows(const std::string& name, const Measurement& measurement) {
  if (measurement.stages.empty()) return failure_row(name, "", measurement.failure);
  std::string rows;
  for (const ir::Stage stage : measurement.stages)
    rows += failure_row(name, driver::short_name(stage), measurement.failure);
  return rows;
}

// Returns the width as Mesa's tools report it, which is 4 for a vec4 kernel.
unsigned width_of(const isa::Target& target, const backend::CompiledStage& stage,
                  const backend::Kernel& kernel) {
  return target.has(isa::Feature::vec4_vertex_stages) && gen::writes_urb(stage.state.stage)
             ? 4
             : kernel.simd;
}

// A stage's time is on its first row only, so that the column can be summed.
std::string rows_of(const ShaderFile& file, const Measurement& measurement) {
  if (!measurement.object) return failure_rows(file.name, measurement);
  if (const auto& program = measurement.object->i915)
    return i915_row(file.name, program->usage, program->packet.size(),
                    std::to_string(measurement.microseconds[0]));
  std::string rows;
  for (size_t i = 0; const backend::CompiledStage& stage : measurement.object->stages) {
    std::string time = std::to_string(measurement.microseconds[i++]);
    for (const backend::Kernel& kernel : stage.kernels) {
      rows += kernel_row(file.name, driver::short_name(stage.interface.modes.stage),
                         std::to_string(width_of(*measurement.object->target, stage, kernel)),
                         kernel.statistics, time);
      time.clear();
    }
  }
  return rows;
}

void dump(const driver::Object& object, const std::filesystem::path& folder,
          const InputFiles& inputs) {
  std::filesystem::create_directories(folder);
  const auto write = [&](const std::string& name, std::string_view bytes) {
    inputs.check_output(folder / name);
    write_file(folder / name, bytes);
  };
  if (object.i915) {
    write("frag.simd4.bin", as_text(object.i915->packet));
    write("frag.simd4.asm", driver::object_assembly(object));
  }
  for (const backend::CompiledStage& stage : object.stages) {
    for (const backend::Kernel& kernel : stage.kernels) {
      const std::string stem =
          fmt::format("{}.simd{}", driver::short_name(stage.interface.modes.stage),
                      width_of(*object.target, stage, kernel));
      write(stem + ".bin", as_text(kernel.code));
      write(stem + ".asm", driver::kernel_assembly(*object.target, stage, kernel));
    }
  }
}

}  // namespace

driver::Options options_of(const StatsSettings& settings) {
  driver::Options options;
  options.pipeline.target = &target_named(settings.target);
  driver::describe_target_to_glsl(options);
  options.pipeline.key.unsized_array_length = assumed_array_length(*options.pipeline.target);
  options.pipeline.simd = settings.simd;
  options.pipeline.optimise = settings.level != 0;
  for (const std::string& flag : settings.flags) disable_pass(flag, options.pipeline);
  return options;
}

void print_stats(const StatsSettings& settings) {
  const driver::Options options = options_of(settings);
  const std::vector<ShaderFile> files = find_shaders(settings.paths);

  write_file("-", column_names);
  run_in_order(files.size(), settings.threads, [&](size_t index) {
    const ShaderFile& file = files[index];
    InputFiles inputs;
    driver::Options own = options;
    own.glsl.on_open = [&](const std::string& path) { inputs.add(path); };
    const Measurement measurement = measure(file, own, settings.repeat);
    if (measurement.object && !settings.dump.empty()) {
      dump(*measurement.object, std::filesystem::path(settings.dump) / file.name, inputs);
    }
    return [rows = rows_of(file, measurement)] { write_file("-", rows); };
  });
}

}  // namespace genslc::tools
