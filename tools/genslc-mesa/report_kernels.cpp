#include <fmt/core.h>

#include <cmath>
#include <map>
#include <optional>
#include <sstream>

#include "tools/common/kernel_files.h"
#include "tools/common/settings.h"
#include "tools/genslc-mesa/report.h"

namespace genslc::tools::mesa {
namespace {

namespace fs = std::filesystem;
using isa::Statistics;

struct Kernel {
  std::string shader;  // Its hash and variant.
  std::string stage;
  unsigned simd = 0;

  auto operator<=>(const Kernel&) const = default;
};

// A side is empty if that compiler did not build the width.
struct Costs {
  std::optional<Statistics> ours;
  std::optional<Statistics> mesa;

  // Static counts are not comparable if a loop is unrolled on one side only.
  bool are_comparable() const { return ours && mesa && ours->loops == mesa->loops; }
};

using Comparison = std::map<Kernel, Costs>;

struct Measure {
  std::string_view name;
  unsigned (*of)(const Statistics&);
};

constexpr Measure measures[] = {
    {"instructions", [](const Statistics& s) { return s.instructions; }},
    {"sends", [](const Statistics& s) { return s.sends; }},
    {"spills+fills", [](const Statistics& s) { return s.spills + s.fills; }},
    {"cycles", [](const Statistics& s) { return s.cycles; }},
};

// The file's name is HASH-VARIANT.STAGE.TARGET.COMPILER.simdN.bin.
void add_file(const fs::path& path, Comparison& comparison) {
  std::istringstream name(path.filename());
  std::string shader, stage, target, compiler, width;
  for (std::string* field : {&shader, &stage, &target, &compiler, &width})
    std::getline(name, *field, '.');
  const Statistics statistics = estimate_kernel_file(target_named(target), path);
  Costs& costs = comparison[{shader, stage, static_cast<unsigned>(std::stoul(width.substr(4)))}];
  (compiler == "genslc" ? costs.ours : costs.mesa) = statistics;
}

std::string row(std::string_view shader, std::string_view stage, std::string_view simd,
                const auto& cell_of_measure) {
  std::string text = fmt::format("{:<13} {:<15} {:>4}", shader, stage, simd);
  for (const Measure& measure : measures) text += fmt::format(" {:>15}", cell_of_measure(measure));
  return text + '\n';
}

std::string pair_of(const Costs& costs, const Measure& measure) {
  const auto side = [&](const std::optional<Statistics>& statistics) {
    return statistics ? std::to_string(measure.of(*statistics)) : "-";
  };
  return fmt::format("{} / {}", side(costs.ours), side(costs.mesa));
}

std::string total_of(const Comparison& comparison, const Measure& measure) {
  uint64_t ours = 0;
  uint64_t mesa = 0;
  for (const auto& [kernel, costs] : comparison) {
    ours += measure.of(*costs.ours);
    mesa += measure.of(*costs.mesa);
  }
  return fmt::format("{} / {}", ours, mesa);
}

// A count of zero, which is usual for spills, has no logarithm. Then only the total is given.
std::string mean_of(const Comparison& comparison, const Measure& measure) {
  double sum = 0;
  for (const auto& [kernel, costs] : comparison)
    sum += std::log(measure.of(*costs.ours)) - std::log(measure.of(*costs.mesa));
  if (!std::isfinite(sum)) return "-";
  return fmt::format("{:.3f}x", std::exp(sum / static_cast<double>(comparison.size())));
}

std::string table_of(Comparison comparison) {
  std::string text = "Each pair of numbers is genslc's / Mesa's.\n";
  text += row("shader", "stage", "SIMD", [](const Measure& measure) { return measure.name; });
  for (const auto& entry : comparison) {
    text += row(entry.first.shader, entry.first.stage, std::to_string(entry.first.simd),
                [&](const Measure& measure) { return pair_of(entry.second, measure); });
  }
  const size_t all = comparison.size();
  std::erase_if(comparison, [](const auto& entry) { return !entry.second.are_comparable(); });
  text += fmt::format(
      "\n{} of these {} kernels come from both compilers, with the same number of loops.\n",
      comparison.size(), all);
  if (comparison.empty()) return text;
  text += row("total", "", "", [&](const Measure& m) { return total_of(comparison, m); });
  return text +
         row("geometric", "mean", "", [&](const Measure& m) { return mean_of(comparison, m); });
}

}  // namespace

std::string compare_kernels(const fs::path& folder) {
  Comparison comparison;
  std::string problems;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    try {
      add_file(path, comparison);
    } catch (const std::exception& error) {
      // A program that is killed may leave half a file, and a chip may be unknown to genslc.
      problems += fmt::format("Left out {}: {}\n", path.filename().string(), error.what());
    }
  }
  return problems + (comparison.empty() ? "" : table_of(std::move(comparison)) + '\n');
}

}  // namespace genslc::tools::mesa
