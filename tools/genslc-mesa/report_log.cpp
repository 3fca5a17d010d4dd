#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <vector>

#include "tools/genslc-mesa/report.h"

namespace genslc::tools::mesa {
namespace {

// A reason may quote a name from the shader, which must not control the user's terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

std::string without_hash(const std::string& reason) {
  const size_t colon = reason.find(": ");
  return colon == std::string::npos ? reason : reason.substr(colon + 2);
}

}  // namespace

std::string summarise_log(const std::string& log) {
  unsigned total = 0;
  unsigned ours = 0;
  std::map<std::string, unsigned> fallbacks;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::string compiler, origin, stage, reason;
    std::getline(fields >> compiler >> origin >> stage >> std::ws, reason);
    if (origin != "application") continue;
    ++total;
    if (compiler == "genslc")
      ++ours;
    else
      ++fallbacks[printable(stage + ": " + without_hash(reason))];
  }
  if (total == 0) return "The program compiled no shader with these drivers.\n";

  std::vector<std::pair<std::string, unsigned>> sorted(fallbacks.begin(), fallbacks.end());
  std::ranges::sort(sorted, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  std::string text =
      fmt::format("genslc compiled {} of the application's {} stages, and Mesa {}.\n", ours, total,
                  total - ours);
  for (const auto& [reason, count] : sorted) text += fmt::format("{:6} {}\n", count, reason);
  return text;
}

}  // namespace genslc::tools::mesa
