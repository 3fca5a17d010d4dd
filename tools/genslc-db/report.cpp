#include "tools/genslc-db/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <span>
#include <vector>

#include "tools/genslc-db/table.h"

namespace genslc::tools {
namespace {

namespace statistics = boost::math::statistics;

struct Change {
  double before;
  double after;

  double absolute() const { return after - before; }
  // Any growth from zero counts as 100%.
  double percent() const {
    return before == 0 ? (after == 0 ? 0 : 100) : 100 * absolute() / before;
  }
};

std::string total_line(std::span<const Change> changes) {
  Change total{0, 0};
  for (Change change : changes) total = {total.before + change.before, total.after + change.after};
  return fmt::format("{:.0f} -> {:.0f} ({:+.2f}%)", total.before, total.after, total.percent());
}

std::vector<double> each(std::span<const Change> changes, double (Change::*measure)() const) {
  std::vector<double> values;
  for (const Change& change : changes) values.push_back((change.*measure)());
  return values;
}

std::string spread_line(std::vector<double> values, std::string_view unit) {
  for (double& value : values) value = std::abs(value);
  const auto [least, most] = std::ranges::minmax(values);
  const double mean = statistics::mean(values);
  return fmt::format("min {0:.2f}{4}, max {1:.2f}{4}, mean {2:.2f}{4}, median {3:.2f}{4}", least,
                     most, mean, statistics::median(values), unit);
}

// The 95% confidence interval of the mean, by Student's t.
std::pair<double, double> confidence_interval(const std::vector<double>& values) {
  const auto [mean, variance] = statistics::mean_and_sample_variance(values);
  const auto count = static_cast<double>(values.size());
  const double margin =
      quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(variance / count);
  return {mean - margin, mean + margin};
}

std::string verdict_lines(std::string_view name, std::span<const Change> affected) {
  if (affected.size() < 2) return "  Inconclusive: too few kernels changed.\n";
  const auto [low, high] = confidence_interval(each(affected, &Change::absolute));
  const auto [percent_low, percent_high] = confidence_interval(each(affected, &Change::percent));
  const std::string verdict = high < 0 && percent_high < 0 ? fmt::format("The {} are helped.", name)
                              : low > 0 && percent_low > 0
                                  ? fmt::format("The {} are HURT.", name)
                                  : "Inconclusive: an interval includes zero, or the two disagree.";
  return fmt::format(
      "  95% confidence interval of the mean change: {:+.2f} to {:+.2f}; {:+.2f}% to {:+.2f}%\n  "
      "{}\n",
      low, high, percent_low, percent_high, verdict);
}

std::vector<Change> those(std::span<const Change> changes, auto&& predicate) {
  std::vector<Change> kept;
  std::ranges::copy_if(changes, std::back_inserter(kept), predicate);
  return kept;
}

bool is_helped(Change change) { return change.after < change.before; }
bool is_hurt(Change change) { return change.after > change.before; }

std::string measure_section(std::string_view name,
                            const std::map<std::string, std::vector<Change>>& by_stage) {
  std::vector<Change> all;
  for (const auto& [stage, changes] : by_stage)
    all.insert(all.end(), changes.begin(), changes.end());
  const std::vector<Change> affected =
      those(all, [](Change change) { return change.after != change.before; });
  std::string text =
      fmt::format("{}\n  total in {} shared kernels: {}\n", name, all.size(), total_line(all));
  if (affected.empty()) return text + "  No kernel changed.\n\n";

  text += fmt::format("  in {} affected kernels: {}\n", affected.size(), total_line(affected));
  for (const auto& [label, changes] :
       {std::pair("helped", those(all, is_helped)), std::pair("HURT", those(all, is_hurt))}) {
    text += fmt::format("  {}: {}\n", label, changes.size());
    if (changes.empty()) continue;
    text += fmt::format("    absolute: {}\n    relative: {}\n",
                        spread_line(each(changes, &Change::absolute), ""),
                        spread_line(each(changes, &Change::percent), "%"));
  }
  text += verdict_lines(name, affected);
  for (const auto& [stage, changes] : by_stage) {
    text += fmt::format("  {}: {}, helped {}, HURT {}\n", stage, total_line(changes),
                        std::ranges::count_if(changes, is_helped),
                        std::ranges::count_if(changes, is_hurt));
  }
  return text + '\n';
}

// Lists the kernels that only `table` has, among the shaders that both tables have.
std::string missing_section(std::string_view label, const Table& table, const Table& other) {
  std::string lines;
  size_t count = 0;
  for (const auto& [key, row] : table.kernels) {
    if (!other.shaders.contains(key.shader) || other.kernels.contains(key)) continue;
    lines += fmt::format("  {} {} SIMD{}\n", key.shader, key.stage, key.simd);
    ++count;
  }
  return fmt::format("{}: {}\n{}", label, count, lines);
}

auto shaders_only_in(const Table& table, const Table& other) {
  return std::ranges::count_if(
      table.shaders, [&](const std::string& shader) { return !other.shaders.contains(shader); });
}

}  // namespace

std::string report(const std::string& before_path, const std::string& after_path) {
  const Table before = read_table(before_path);
  const Table after = read_table(after_path);
  std::array<std::map<std::string, std::vector<Change>>, measure_names.size()> changes;
  std::string loop_lines;
  for (const auto& [key, old_row] : before.kernels) {
    const auto found = after.kernels.find(key);
    if (found == after.kernels.end()) continue;
    const KernelRow& new_row = found->second;
    // Static counts are not comparable if a loop is unrolled on one side only.
    if (old_row.loops != new_row.loops) {
      loop_lines += fmt::format("  {} {} SIMD{}: {} -> {}\n", key.shader, key.stage, key.simd,
                                old_row.loops.value_or(0), new_row.loops.value_or(0));
      continue;
    }
    for (size_t i = 0; i < changes.size(); ++i) {
      if (!old_row.measures[i] || !new_row.measures[i]) continue;
      changes[i][key.stage].push_back(
          {static_cast<double>(*old_row.measures[i]), static_cast<double>(*new_row.measures[i])});
    }
  }

  std::string text;
  for (size_t i = 0; i < changes.size(); ++i) text += measure_section(measure_names[i], changes[i]);
  text += fmt::format("Left out, as their loops changed: {}\n{}",
                      std::ranges::count(loop_lines, '\n'), loop_lines);
  text += missing_section("LOST", before, after) + missing_section("GAINED", after, before);
  return text + fmt::format("Shaders removed: {}\nShaders added: {}\n",
                            shaders_only_in(before, after), shaders_only_in(after, before));
}

}  // namespace genslc::tools
