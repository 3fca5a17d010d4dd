#include "tools/genslc-mesa/switches.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace genslc::tools::mesa {
namespace {

constexpr std::array<std::string_view, 6> stage_names = {
    "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"};

std::string problem_of_stage(std::string_view name) {
  if (std::ranges::find(stage_names, name) != stage_names.end()) return "";
  return fmt::format("'{}' is not a stage; give 'none', or some of {}", name,
                     fmt::join(stage_names, ","));
}

bool is_hash(std::string_view text) {
  return text.size() == 8 && text.find_first_not_of("0123456789abcdef") == text.npos;
}

std::string problem_of_range(std::string_view range) {
  const size_t dash = range.find('-');
  const std::string_view first = range.substr(0, dash);
  const std::string_view last = dash == range.npos ? first : range.substr(dash + 1);
  if (!is_hash(first) || !is_hash(last)) {
    return fmt::format(
        "'{}' is neither a hash from the log, like 1a2b3c4d, nor a range, like 00000000-7fffffff",
        range);
  }
  return first <= last ? "" : fmt::format("the range '{}' ends before it starts", range);
}

std::string first_problem(std::string_view list, std::string (*problem_of_item)(std::string_view)) {
  if (list.empty()) return "the list is empty";
  for (const auto item : std::views::split(list, ',')) {
    std::string problem = problem_of_item({item.begin(), item.end()});
    if (!problem.empty()) return problem;
  }
  return "";
}

}  // namespace

std::string problem_of_stages(const std::string& list) {
  return list == "none" ? "" : first_problem(list, problem_of_stage);
}

std::string problem_of_hashes(const std::string& list) {
  return first_problem(list, problem_of_range);
}

}  // namespace genslc::tools::mesa
