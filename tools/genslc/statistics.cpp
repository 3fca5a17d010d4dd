#include "tools/genslc/statistics.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "driver/assembly.h"

namespace genslc::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr int json_version = 1;

Json to_json(const backend::CompiledStage& stage, const backend::Kernel& kernel) {
  const isa::Statistics& s = kernel.statistics;
  return {{"stage", driver::short_name(stage.interface.modes.stage)},
          {"simd", kernel.simd},
          {"instructions", s.instructions},
          {"sends", s.sends},
          {"loops", s.loops},
          {"cycles", s.cycles},
          {"spills", s.spills},
          {"fills", s.fills},
          {"code_bytes", s.code_bytes},
          {"scratch_bytes", stage.state.scratch_bytes},
          {"shared_bytes", stage.state.compute.shared_bytes},
          {"busy_cycles",
           {{"alu", s.busy.alu},
            {"math", s.busy.math},
            {"sampler", s.busy.sampler},
            {"memory", s.busy.memory},
            {"output", s.busy.output}}}};
}

Json to_json(const backend::i915::CompiledProgram& program) {
  Json usage;
  for (const auto& [key, label, count] : i915::usage_fields)
    usage[std::string(key)] = {{"used", program.usage.*count}, {"limit", i915::limits.*count}};
  return {{"stage", "frag"},
          {"instructions", program.usage.instructions()},
          {"code_bytes", program.packet.size()},
          {"usage", usage}};
}

std::string as_json(std::span<const CompiledPipeline> pipelines) {
  Json entries = Json::array();
  for (const auto& [inputs, object] : pipelines) {
    Json kernels = Json::array();
    for (const backend::CompiledStage& stage : object.stages) {
      for (const backend::Kernel& kernel : stage.kernels) kernels.push_back(to_json(stage, kernel));
    }
    if (object.i915) kernels.push_back(to_json(*object.i915));
    entries.push_back({{"inputs", inputs}, {"target", object.target->name}, {"kernels", kernels}});
  }
  // File names need not be UTF-8.
  const Json report = {{"version", json_version}, {"pipelines", entries}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string as_lines(std::span<const CompiledPipeline> pipelines) {
  std::string text;
  for (const auto& [inputs, object] : pipelines) {
    if (object.i915)
      text += fmt::format("{}: frag: {}\n", fmt::join(inputs, "+"), to_string(object.i915->usage));
    for (const backend::CompiledStage& stage : object.stages) {
      for (const backend::Kernel& kernel : stage.kernels) {
        text += fmt::format("{}: {} SIMD{}: {}\n", fmt::join(inputs, "+"),
                            driver::short_name(stage.interface.modes.stage), kernel.simd,
                            driver::summary(kernel.statistics));
      }
    }
  }
  return text;
}

}  // namespace

std::string format_statistics(std::span<const CompiledPipeline> pipelines,
                              StatisticsFormat format) {
  return format == StatisticsFormat::json ? as_json(pipelines) : as_lines(pipelines);
}

}  // namespace genslc::tools
