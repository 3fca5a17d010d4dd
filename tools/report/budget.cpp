#include "tools/report/budget.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "tools/common/files.h"

namespace genslc::report {
namespace {

using Json = nlohmann::ordered_json;
using Severity = frontend::Diagnostic::Severity;
using tools::ToolError;

constexpr int baseline_version = 1;
// With a baseline, these may not grow unless a limit says by how much.
constexpr std::string_view watched[] = {"instructions", "sends", "cycles", "spills", "fills"};
// Losing SIMD32 is not an error, because the compiler also drops it when a shader improves and has
// no more latency to hide.
constexpr unsigned widest_required = 16;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Returns the name as it reads back from a baseline. That differs if the name is not valid UTF-8.
std::string stored_name(const Pipeline& pipeline) { return Json::parse(dump(pipeline.name())); }

std::string change(uint64_t before, uint64_t after) {
  const std::string text = fmt::format("{} -> {}", before, after);
  if (before == 0) return text;
  return fmt::format("{} ({:+.1f}%)", text, 100.0 * (double(after) / double(before) - 1));
}

}  // namespace

Limit Limit::parse(std::string_view text) {
  const auto refuse = [&] {
    throw ToolError(
        fmt::format("invalid budget '{}'; write [PATTERN:]MEASURE=N, =+N or =+N%, or simd=N. The "
                    "measures are {}",
                    text, fmt::join(measure_names, ", ")));
  };
  Limit limit;
  const size_t colon = text.rfind(':'), equals = text.rfind('=');
  const size_t start = colon == std::string_view::npos ? 0 : colon + 1;
  if (equals == std::string_view::npos || equals < start) refuse();
  if (start != 0) limit.pattern = text.substr(0, colon);
  limit.measure = text.substr(start, equals - start);
  std::string_view amount = text.substr(equals + 1);
  if (amount.starts_with('+')) {
    limit.kind = amount.ends_with('%') ? Kind::growth_percent : Kind::growth;
    amount = amount.substr(1, amount.size() - (amount.ends_with('%') ? 2 : 1));
  }
  const auto [end, error] = std::from_chars(amount.begin(), amount.end(), limit.amount);
  const bool is_known = std::ranges::count(measure_names, limit.measure) != 0 ||
                        (limit.measure == "simd" && limit.kind == Kind::absolute);
  if (!is_known || error != std::errc() || end != amount.end() || !(limit.amount >= 0)) refuse();
  return limit;
}

Budget::Budget(std::vector<Limit> limits, const std::optional<std::string>& baseline_path) try
    : limits_(std::move(limits)), has_baseline_(baseline_path.has_value()) {
  if (!has_baseline_) {
    for (const Limit& limit : limits_) {
      if (limit.kind != Limit::Kind::absolute)
        throw ToolError(
            fmt::format("a budget for the growth of {} needs --baseline", limit.measure));
    }
    return;
  }
  const Json file = Json::parse(tools::read_file(*baseline_path).text);
  if (file.at("version") != baseline_version)
    throw ToolError(
        fmt::format("'{}' is not a baseline of version {}", *baseline_path, baseline_version));
  for (const Json& entry : file.at("kernels")) {
    Kernel kernel{entry.at("stage"), entry.at("simd")};
    for (const std::string_view measure : measure_names) {
      if (entry.contains(measure)) kernel.measures.emplace(measure, entry.at(measure));
    }
    baseline_[{entry.at("shader"), entry.at("target")}].push_back(std::move(kernel));
  }
} catch (const Json::exception& error) {
  throw ToolError(fmt::format("'{}' is not a baseline: {}", *baseline_path, error.what()));
}

class Budget::Check {
 public:
  Check(const Budget& budget, const Pipeline& pipeline)
      : budget_(budget),
        name_(stored_name(pipeline)),
        target_(pipeline.target->name),
        costs_(costs_of(*pipeline.object)) {
    const auto found = budget.baseline_.find({name_, target_});
    if (found != budget.baseline_.end()) before_ = found->second;
  }

  frontend::Diagnostics run() {
    if (budget_.has_baseline_ && before_.empty())
      add(Severity::note, fmt::format("not in the baseline for {}", target_));
    for (size_t i = 0; i < costs_.size(); ++i) {
      const Cost& cost = costs_[i];
      const auto old = std::ranges::find_if(before_, [&](const Kernel& kernel) {
        return kernel.stage == cost.stage && kernel.simd == cost.simd;
      });
      for (const auto& [measure, value] : cost.measures) {
        check_absolute(cost, measure, value);
        if (old != before_.end() && old->measures.contains(measure))
          check_growth(cost, measure, old->measures.find(measure)->second, value);
      }
      if (i + 1 == costs_.size() || costs_[i + 1].stage != cost.stage) check_widest(cost);
    }
    return std::move(found_);
  }

 private:
  void add(Severity severity, std::string message) {
    found_.push_back({severity, name_, 0, std::move(message)});
  }

  // Returns the last limit that applies, or null.
  const Limit* limit_on(std::string_view measure, bool is_absolute) const {
    const Limit* last = nullptr;
    for (const Limit& limit : budget_.limits_) {
      if (limit.measure == measure && (limit.kind == Limit::Kind::absolute) == is_absolute &&
          fnmatch(limit.pattern.c_str(), name_.c_str(), 0) == 0)
        last = &limit;
    }
    return last;
  }

  void check_absolute(const Cost& cost, std::string_view measure, uint64_t value) {
    const Limit* limit = limit_on(measure, true);
    if (limit == nullptr || double(value) <= limit->amount) return;
    add(Severity::error, fmt::format("{} {}: {} {}, over the budget of {}", target_, cost.name(),
                                     measure, value, limit->amount));
  }

  void check_growth(const Cost& cost, std::string_view measure, uint64_t before, uint64_t after) {
    const Limit* limit = limit_on(measure, false);
    if (before == after || (limit == nullptr && std::ranges::count(watched, measure) == 0)) return;
    const double amount = limit != nullptr ? limit->amount : 0;
    const bool is_percent = limit != nullptr && limit->kind == Limit::Kind::growth_percent;
    const std::string text =
        fmt::format("{} {}: {} {}", target_, cost.name(), measure, change(before, after));
    if (double(after) <= double(before) + (is_percent ? double(before) * amount / 100 : amount))
      return add(Severity::note, text);
    add(Severity::error,
        fmt::format("{}, over the budget of +{}{}", text, amount, is_percent ? "%" : ""));
  }

  void check_widest(const Cost& cost) {
    unsigned before = 0;
    for (const Kernel& kernel : before_) {
      if (kernel.stage == cost.stage) before = std::max(before, kernel.simd);
    }
    const bool has_choice = cost.simd != 0 && (cost.stage == "frag" || cost.stage == "comp");
    const Limit* limit = limit_on("simd", true);
    const double required = limit != nullptr ? limit->amount : std::min(before, widest_required);
    const std::string was =
        before == 0 || before == cost.simd ? "" : fmt::format(" (was SIMD{})", before);
    const std::string text =
        fmt::format("{} {}: the widest kernel is SIMD{}{}", target_, cost.stage, cost.simd, was);
    if (has_choice && cost.simd < required) {
      add(Severity::error, fmt::format("{}, under the budget of SIMD{}", text, required));
    } else if (!was.empty()) {
      add(Severity::note, text);
    }
  }

  const Budget& budget_;
  std::string name_, target_;
  std::vector<Cost> costs_;
  std::span<const Kernel> before_;
  frontend::Diagnostics found_;
};

frontend::Diagnostics Budget::check(const Pipeline& pipeline) const {
  if (!pipeline.object || (limits_.empty() && !has_baseline_)) return {};
  return Check(*this, pipeline).run();
}

frontend::Diagnostics Budget::missing_from(std::span<const Pipeline> pipelines) const {
  if (!has_baseline_) return {};
  std::set<std::string> names, targets;
  for (const Pipeline& pipeline : pipelines) {
    names.insert(stored_name(pipeline));
    targets.emplace(pipeline.target->name);
  }
  frontend::Diagnostics notes;
  for (const auto& [key, kernels] : baseline_) {
    const auto& [name, target] = key;
    if (targets.contains(target) && !names.contains(name))
      notes.push_back(
          {Severity::note, name, 0, fmt::format("only in the baseline for {}", target)});
  }
  return notes;
}

std::string baseline_text(std::span<const Pipeline> pipelines) {
  std::map<std::pair<std::string, std::string_view>, const Pipeline*> sorted;
  for (const Pipeline& pipeline : pipelines)
    sorted[{pipeline.name(), pipeline.target->name}] = &pipeline;
  std::vector<std::string> lines;
  for (const auto& [key, pipeline] : sorted) {
    if (!pipeline->object) continue;
    for (const Cost& cost : costs_of(*pipeline->object)) {
      Json entry = {{"shader", key.first},
                    {"target", key.second},
                    {"stage", cost.stage},
                    {"simd", cost.simd}};
      for (const auto& [measure, value] : cost.measures) entry[std::string(measure)] = value;
      lines.push_back(dump(entry));
    }
  }
  return fmt::format("{{\"version\": {}, \"kernels\": [\n{}\n]}}\n", baseline_version,
                     fmt::join(lines, ",\n"));
}

}  // namespace genslc::report
