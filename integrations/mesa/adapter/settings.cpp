#include "integrations/mesa/adapter/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "ir/fields.h"

namespace genslc::mesa {
namespace {

std::string variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

std::optional<uint32_t> hash_in(std::string_view text) {
  uint32_t hash = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), hash, 16);
  return error == std::errc{} && end == text.end() ? std::optional(hash) : std::nullopt;
}

}  // namespace

// Never destroyed, because a driver's threads may still compile while the process exits.
const Settings& Settings::get() {
  static const Settings& settings = *new Settings;
  return settings;
}

Settings::Settings()
    : library(variable("GENSLC_MESA_LIBRARY")),
      log(variable("GENSLC_MESA_LOG")),
      save_folder(variable("GENSLC_MESA_SAVE")),
      compare_folder(variable("GENSLC_MESA_COMPARE")),
      takes_internal(variable("GENSLC_MESA_INTERNAL") == "1") {
  if (library.empty()) library = "libgenslc.so.1";
  const std::string stages = variable("GENSLC_MESA_STAGES");
  const std::string only = variable("GENSLC_MESA_ONLY"), skipped = variable("GENSLC_MESA_SKIP");
  if (!stages.empty()) read_stages(stages);
  only_ = read_hashes(only);
  skipped_ = read_hashes(skipped);
  cache_key = fmt::format("{} {} {} {}", stages, only, skipped, takes_internal);
}

void Settings::read_stages(const std::string& list) {
  const auto names = ir::names_of(ir::Stage{});
  stages_ = 0;
  for (const std::string& name : items_of(list)) {
    const auto found = std::ranges::find(names, name);
    if (found != names.end())
      stages_ |= 1U << (found - names.begin());
    else if (name != "none")
      fault = fmt::format("GENSLC_MESA_STAGES has '{}', which is not a stage", name);
  }
}

std::vector<Settings::HashRange> Settings::read_hashes(const std::string& list) {
  std::vector<HashRange> ranges;
  for (const std::string& item : items_of(list)) {
    const size_t dash = item.find('-');
    const std::optional<uint32_t> first = hash_in(item.substr(0, dash));
    const std::optional<uint32_t> last = dash == item.npos ? first : hash_in(item.substr(dash + 1));
    if (first && last)
      ranges.push_back({*first, *last});
    else
      fault = fmt::format("a switch has '{}', which is not a hash or a range of hashes", item);
  }
  return ranges;
}

bool Settings::takes_hash(uint32_t hash) const {
  const auto holds_it = [&](HashRange range) { return range.first <= hash && hash <= range.last; };
  return (only_.empty() || std::ranges::any_of(only_, holds_it)) &&
         std::ranges::none_of(skipped_, holds_it);
}

}  // namespace genslc::mesa
