#include "tools/genslc-db/measure.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <set>

namespace genslc::tools {
namespace {

using namespace std::chrono_literals;
using Duration = std::chrono::nanoseconds;

Duration thread_time() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + Duration(now.tv_nsec);
}

// Returns the time of the fastest run. A run that fails or takes over a second is not repeated.
Duration fastest(unsigned repeat, auto&& run) {
  Duration best = Duration::max();
  for (unsigned i = 0; i < repeat; ++i) {
    const Duration start = thread_time();
    const bool succeeded = run();
    best = std::min(best, thread_time() - start);
    if (!succeeded || best > 1s) break;
  }
  return best;
}

// Linked stages can be timed only together, so the time is split between them in proportion to
// their instruction counts.
std::vector<uint64_t> split_time_by_stage(Duration time, const driver::Object& object) {
  if (object.i915) return {static_cast<uint64_t>(time.count() + 500) / 1000};
  std::vector<uint64_t> shares;
  uint64_t total = 0;
  for (const backend::CompiledStage& stage : object.stages) {
    uint64_t& share = shares.emplace_back();
    for (const backend::Kernel& kernel : stage.kernels) share += kernel.statistics.instructions;
    total += share;
  }
  for (uint64_t& share : shares) share = (time.count() * share / total + 500) / 1000;
  return shares;
}

std::vector<ir::Stage> stages_of(std::span<const driver::Input> inputs) {
  std::set<ir::Stage> stages;
  for (const driver::Input& input : inputs) {
    if (const std::optional<ir::Stage> stage = driver::stage_of_glsl(input)) stages.insert(*stage);
  }
  return {stages.begin(), stages.end()};
}

}  // namespace

Measurement measure(const ShaderFile& file, driver::Options options, unsigned repeat) try {
  options.glsl.line_information = false;  // By default, glslc's SPIR-V has no lines either.
  const std::vector<driver::Input> inputs = inputs_of({read_file(file.path)}, options);
  driver::Diagnostics diagnostics;
  std::optional<std::vector<driver::Module>> modules;
  Measurement measurement;

  const Duration parsing = fastest(file.is_shader_test() ? repeat : 1, [&] {
    modules = driver::to_spirv(inputs, options, diagnostics);
    return modules.has_value();
  });
  const Duration compiling = fastest(repeat, [&] {
    auto pipeline = modules ? driver::to_ir(*modules, options, diagnostics) : std::nullopt;
    if (!pipeline) return false;
    measurement.object = driver::to_object(std::move(*pipeline), options, diagnostics);
    return measurement.object && !driver::write_object(*measurement.object).empty();
  });

  if (!measurement.object) {
    return {.failure = std::ranges::find_if(diagnostics, &driver::Diagnostic::is_error)->message,
            .stages = stages_of(inputs)};
  }
  measurement.microseconds = split_time_by_stage(
      file.is_shader_test() ? parsing + compiling : compiling, *measurement.object);
  return measurement;
} catch (const ToolError& error) {
  return {.failure = error.what()};
} catch (const std::bad_alloc&) {
  return {.failure = "out of memory"};
}

}  // namespace genslc::tools
