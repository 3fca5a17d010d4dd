#include "tools/report/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "driver/assembly.h"
#include "driver/inputs.h"

namespace genslc::report {
namespace {

constexpr size_t most_holders = 5;

// The pipelines of one set of inputs, one for each target.
using Group = std::span<const Pipeline>;

std::vector<Group> groups_of(std::span<const Pipeline> pipelines) {
  std::vector<Group> groups;
  while (!pipelines.empty()) {
    const auto differs = [&](const Pipeline& other) {
      return other.inputs != pipelines[0].inputs || other.entry_point != pipelines[0].entry_point;
    };
    groups.emplace_back(pipelines.begin(), std::ranges::find_if(pipelines, differs));
    pipelines = pipelines.subspan(groups.back().size());
  }
  return groups;
}

std::string kernel_lines(const Pipeline& pipeline) {
  if (!pipeline.object) return "";
  if (const auto& program = pipeline.object->i915)
    return fmt::format("{}: frag: {}\n", pipeline.name(), to_string(program->usage));
  std::string text;
  for (const backend::CompiledStage& stage : pipeline.object->stages) {
    for (const backend::Kernel& kernel : stage.kernels) {
      text += fmt::format("{}: {} SIMD{}: {}\n", pipeline.name(),
                          driver::short_name(stage.interface.modes.stage), kernel.simd,
                          driver::summary(kernel.statistics));
    }
  }
  return text;
}

std::string table(Group group) {
  std::vector<std::pair<std::string_view, Cost>> columns;
  std::string failures;
  for (const Pipeline& pipeline : group) {
    if (!pipeline.object) {
      failures += fmt::format("  {}: {}\n", pipeline.target->name, pipeline.error);
      continue;
    }
    for (const Cost& cost : costs_of(*pipeline.object))
      columns.emplace_back(pipeline.target->name, cost);
  }
  std::string text = group[0].name() + '\n';
  const auto add_row = [&](std::string_view label, auto&& cell) {
    text += fmt::format("  {:13}", label);
    for (const auto& [target, cost] : columns) text += fmt::format(" {:>12}", cell(target, cost));
    text += '\n';
  };
  if (columns.empty()) return text + failures;
  add_row("", [](std::string_view target, const Cost&) { return target; });
  add_row("", [](std::string_view, const Cost& cost) { return cost.name(); });
  for (const std::string_view measure : measure_names) {
    const auto has_some = [&](const auto& column) { return column.second[measure] > 0U; };
    if (std::ranges::none_of(columns, has_some)) continue;
    add_row(measure, [&](std::string_view, const Cost& cost) {
      return cost[measure] ? std::to_string(*cost[measure]) : "-";
    });
  }
  return text + failures;
}

class Explainer {
 public:
  explicit Explainer(const Pipeline& pipeline) : pipeline_(pipeline), object_(*pipeline.object) {}

  std::string run() {
    if (object_.i915) line(1, "i915 frag: {}", to_string(object_.i915->usage));
    for (size_t i = 0; i < object_.stages.size(); ++i)
      stage(object_.stages[i], object_.analyses.empty() ? nullptr : &object_.analyses[i]);
    return std::move(text_);
  }

 private:
  template <class... Arguments>
  void line(size_t depth, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_.append(2 * depth, ' ');
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  void stage(const backend::CompiledStage& stage, const backend::StageAnalysis* analysis) {
    const std::string name =
        fmt::format("{} {}", object_.target->name, driver::short_name(stage.interface.modes.stage));
    for (size_t k = 0; k < stage.kernels.size(); ++k) {
      const isa::Statistics& statistics = stage.kernels[k].statistics;
      std::vector<std::string> units;
      for (const auto& [unit, cycles] : unit_cycles(statistics))
        units.push_back(fmt::format("{} {}", unit, cycles));
      line(1, "{} SIMD{}: bound by {}", name, stage.kernels[k].simd, bottleneck(statistics));
      line(2, "busy cycles: {}", fmt::join(units, ", "));
      if (analysis == nullptr) continue;
      peak("at most", analysis->kernels[k].peak, *analysis);
      peak("without spilling,", analysis->kernels[k].before_spilling, *analysis);
    }
    if (analysis != nullptr) {
      for (const backend::DroppedWidth& dropped : analysis->dropped) {
        line(1, "{} SIMD{}: not built: {}", name, dropped.simd, dropped.reason);
        peak("it needs", dropped.peak, *analysis);
      }
    }
    surfaces(name, stage);
  }

  void peak(std::string_view label, const backend::RegisterPeak& peak,
            const backend::StageAnalysis& analysis) {
    if (peak.registers == 0) return;
    const Place at = place_of(peak.location, analysis);
    line(2, "{} {} live registers{}, held by:", label, peak.registers,
         at.line == 0 ? "" : fmt::format(" at {}:{}", pipeline_.shown(at.file), at.line));
    for (size_t i = 0; i < std::min(peak.holders.size(), most_holders); ++i) {
      const auto [file, number] = place_of(peak.holders[i].location, analysis);
      line(3, "{:5.1f}  {}", peak.holders[i].bytes / 32.0,
           number == 0 ? "the thread's inputs, and values without a line"
                       : fmt::format("{}:{}: {}", pipeline_.shown(file), number,
                                     printable(pipeline_.sources.line(file, number))));
    }
  }

  void surfaces(std::string_view name, const backend::CompiledStage& stage) {
    using Kind = backend::Surface::Kind;
    bool has_heading = false;
    for (size_t slot = 0; slot < stage.layout.surfaces.size(); ++slot) {
      const backend::Surface& surface = stage.layout.surfaces[slot];
      const bool is_resource = surface.kind == Kind::buffer || surface.kind == Kind::texture ||
                               surface.kind == Kind::image;
      if (!is_resource || surface.element != 0) continue;
      if (!std::exchange(has_heading, true)) line(1, "{}: binding table", name);
      const ir::Resource& resource = stage.interface.resources.at(surface.index);
      line(2, "{}: {} (set {}, binding {})", slot, resource.name, resource.set, resource.binding);
    }
  }

  const Pipeline& pipeline_;
  const driver::Object& object_;
  std::string text_;
};

std::string settings_line(std::string_view label, std::span<const Setting> settings) {
  std::vector<std::string> parts;
  for (const auto& [name, value, is_default] : settings)
    parts.push_back(fmt::format("{}={}{}", name, value, is_default ? "" : " (given)"));
  return parts.empty() ? "" : fmt::format("  {}: {}\n", label, fmt::join(parts, ", "));
}

// Lists the specialization constants that kept their defaults. Defaults can understate the cost, so
// even the short report names them.
std::string default_constants(const Pipeline& pipeline) {
  std::string text;
  for (auto [stage, constants] : pipeline.constants) {
    std::erase_if(constants, [](const Setting& constant) { return !constant.is_default; });
    text += settings_line(fmt::format("{} assumes", driver::short_name(stage)), constants);
  }
  return text;
}

}  // namespace

std::string summary_text(std::span<const Pipeline> pipelines) {
  std::string text;
  for (const Group group : groups_of(pipelines)) {
    text += group.size() == 1 ? kernel_lines(group[0]) : table(group);
    if (group[0].object) text += default_constants(group[0]);
  }
  return text;
}

std::string full_text(std::span<const Pipeline> pipelines) {
  std::string text;
  for (const Group group : groups_of(pipelines)) {
    text += (text.empty() ? "" : "\n") + table(group);
    for (const Pipeline& pipeline : group) {
      if (pipeline.object) text += Explainer(pipeline).run();
    }
    for (const auto& [stage, constants] : group[0].constants)
      text += settings_line(fmt::format("{} constants", driver::short_name(stage)), constants);
    text += settings_line("state", group[0].state);
  }
  return text;
}

std::string shader_db_text(std::span<const Pipeline> pipelines) {
  constexpr std::string_view stage_names[] = {"VS", "TCS", "TES", "GS", "FS", "CS"};
  std::string text;
  for (const Group group : groups_of(pipelines)) {
    for (const Pipeline& pipeline : group) {
      if (!pipeline.object) continue;
      // report.py ends the name at the first space.
      std::string name = printable(pipeline.name());
      std::ranges::replace(name, ' ', '_');
      if (group.size() > 1) name += fmt::format("@{}", pipeline.target->name);
      for (const Cost& cost : costs_of(*pipeline.object)) {
        const auto count = [&](std::string_view measure) { return cost[measure].value_or(0); };
        text += fmt::format(
            "{} - {}{} shader: {} inst, {} loops, {} cycles, {}:{} spills:fills, {} sends\n", name,
            stage_names[frontend::number_of(*driver::find_stage(cost.stage))],
            cost.simd == 0 ? "" : fmt::format(" SIMD{}", cost.simd), count("instructions"),
            count("loops"), count("cycles"), count("spills"), count("fills"), count("sends"));
      }
    }
  }
  return text;
}

}  // namespace genslc::report
