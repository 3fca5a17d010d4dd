#include "tools/report/pipeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/inputs.h"
#include "isa/gen/timing.h"

namespace genslc::report {

namespace fs = std::filesystem;

std::string Pipeline::shown(const std::string& path) const {
  if (path.empty()) return path;
  const fs::path base = fs::absolute(root.empty() ? "." : root).lexically_normal();
  const fs::path relative = fs::absolute(path).lexically_normal().lexically_relative(base);
  return relative.empty() || *relative.begin() == ".." ? path : relative.string();
}

std::string Pipeline::name() const {
  std::string joined;
  for (const std::string& input : inputs) joined += (joined.empty() ? "" : "+") + shown(input);
  return entry_point.empty() ? joined : joined + ":" + entry_point;
}

std::optional<uint64_t> Cost::operator[](std::string_view measure) const {
  for (const auto& [key, value] : measures) {
    if (key == measure) return value;
  }
  return std::nullopt;
}

std::string Cost::name() const {
  return simd == 0 ? std::string(stage) : fmt::format("{} SIMD{}", stage, simd);
}

std::vector<Cost> costs_of(const driver::Object& object) {
  if (const auto& program = object.i915) {
    return {{"frag",
             0,
             {{"instructions", program->usage.instructions()},
              {"sends", program->usage.texture},
              {"code_bytes", program->packet.size()},
              {"registers", program->usage.temporaries}}}};
  }
  std::vector<Cost> costs;
  for (size_t i = 0; i < object.stages.size(); ++i) {
    const backend::CompiledStage& stage = object.stages[i];
    for (size_t k = 0; k < stage.kernels.size(); ++k) {
      const isa::Statistics& s = stage.kernels[k].statistics;
      costs.push_back({driver::short_name(stage.interface.modes.stage),
                       stage.kernels[k].simd,
                       {{"instructions", s.instructions},
                        {"sync_nops", s.sync_nops},
                        {"sends", s.sends},
                        {"loops", s.loops},
                        {"cycles", s.cycles},
                        {"spills", s.spills},
                        {"fills", s.fills},
                        {"code_bytes", s.code_bytes},
                        {"scratch_bytes", stage.state.scratch_bytes},
                        {"shared_bytes", stage.state.compute.shared_bytes}}});
      if (!object.analyses.empty())
        costs.back().measures.emplace_back("registers",
                                           object.analyses[i].kernels[k].peak.registers);
    }
  }
  return costs;
}

UnitCycles unit_cycles(const isa::Statistics& statistics) {
  const auto& [alu, math, sampler, memory, output] = statistics.busy;
  return {
      {{"alu", alu}, {"math", math}, {"sampler", sampler}, {"memory", memory}, {"output", output}}};
}

std::string_view bottleneck(const isa::Statistics& statistics) {
  if (gen::leaves_units_idle(statistics)) return "latency";
  return std::ranges::max(unit_cycles(statistics), {}, &UnitCycles::value_type::second).first;
}

Place place_of(ir::Location location, const backend::StageAnalysis& analysis) {
  if (location.line == 0 || location.file >= analysis.files.size()) return {};
  return {analysis.files[location.file], location.line};
}

}  // namespace genslc::report
