#include "tools/genslc/warnings.h"

#include <fmt/core.h>

namespace genslc::tools {
namespace {

using driver::Diagnostic;

void warn_about_cost(const WarningOptions& options, const report::Pipeline& pipeline, size_t index,
                     driver::Diagnostics& diagnostics) {
  const backend::CompiledStage& stage = pipeline.object->stages[index];
  const backend::StageAnalysis& analysis = pipeline.object->analyses[index];
  const auto warn = [&](const backend::RegisterPeak& demand, const std::string& what,
                        std::string_view option) {
    const auto [file, line] = report::place_of(demand.location, analysis);
    const std::string need =
        demand.registers == 0 ? "" : fmt::format("; {} registers are live here", demand.registers);
    diagnostics.push_back(
        {Diagnostic::Severity::warning, line == 0 ? pipeline.name() : file, line,
         fmt::format("{} {} {}{} [{}]", pipeline.target->name,
                     driver::short_name(stage.interface.modes.stage), what, need, option)});
  };
  for (size_t k = 0; options.spills && k < stage.kernels.size(); ++k) {
    const backend::RegisterPeak& demand = analysis.kernels[k].before_spilling;
    if (demand.registers != 0)
      warn(demand, fmt::format("SIMD{} spills registers", stage.kernels[k].simd), "-Wspills");
  }
  // Only a lost SIMD16 kernel gets a warning. SIMD32 is seldom wanted, and a workgroup of up to
  // eight invocations has no use for SIMD16.
  const bool wants_simd16 = stage.interface.modes.stage != ir::Stage::compute ||
                            stage.interface.modes.workgroup_invocations() > 8;
  for (const auto& [simd, reason, demand] : analysis.dropped) {
    if (options.lost_simd && simd == 16 && wants_simd16)
      warn(demand, "has no SIMD16 kernel: " + reason, "-Wlost-simd");
  }
}

}  // namespace

void apply_warning_options(const WarningOptions& options,
                           std::span<const report::Pipeline> pipelines,
                           driver::Diagnostics& diagnostics) {
  for (const report::Pipeline& pipeline : pipelines) {
    for (size_t i = 0; pipeline.object && i < pipeline.object->analyses.size(); ++i)
      warn_about_cost(options, pipeline, i, diagnostics);
  }
  if (options.hidden) std::erase_if(diagnostics, std::not_fn(&Diagnostic::is_error));
  if (!options.are_errors) return;
  for (Diagnostic& diagnostic : diagnostics) diagnostic.severity = Diagnostic::Severity::error;
}

}  // namespace genslc::tools
