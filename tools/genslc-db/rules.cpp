#include "tools/genslc-db/rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "passes/algebraic/rule.h"
#include "tools/common/parallel.h"
#include "tools/genslc-db/measure.h"

namespace genslc::tools {
namespace {

struct Tally final : passes::RuleObserver {
  void fired(const passes::Rule& rule) override { ++counts[&rule]; }

  std::map<const passes::Rule*, uint64_t> counts;
};

struct Row {
  std::string_view group;
  const passes::Rule* rule;
  size_t number;
  uint64_t times = 0;
  uint64_t shaders = 0;
};

}  // namespace

void print_rule_counts(const StatsSettings& settings) {
  std::vector<Row> rows;
  for (const passes::RuleGroup* group : passes::rule_groups()) {
    for (const passes::Rule& rule : group->rules) rows.push_back({group->name, &rule, rows.size()});
  }
  const driver::Options shared_options = options_of(settings);
  const std::vector<ShaderFile> files = find_shaders(settings.paths);
  run_in_order(files.size(), settings.threads, [&](size_t index) {
    Tally tally;
    driver::Options options = shared_options;
    options.pipeline.rule_observer = &tally;
    measure(files[index], options, 1);
    return [&rows, counts = std::move(tally.counts)] {
      for (const auto& [rule, times] : counts) {
        Row& row = *std::ranges::find(rows, rule, &Row::rule);
        row.times += times;
        ++row.shaders;
      }
    };
  });

  std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(~row.times, row.number); });
  std::string text = fmt::format("{:>8} {:>8}  {:16} rule\n", "times", "shaders", "group");
  for (const Row& row : rows)
    text += fmt::format("{:8} {:8}  {:16} {}\n", row.times, row.shaders, row.group,
                        to_string(*row.rule));
  write_file("-", text);
}

}  // namespace genslc::tools
