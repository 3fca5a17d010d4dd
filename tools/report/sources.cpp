#include "tools/report/sources.h"

#include <algorithm>
#include <sstream>

#include "frontend/files.h"
#include "frontend/glsl/text.h"

namespace genslc::report {

const std::vector<std::string>& Sources::lines(const std::string& file) const {
  const auto [entry, is_new] = lines_.try_emplace(file);
  if (!is_new) return entry->second;
  std::error_code ignored;
  std::string bytes;
  if (unsplit_.contains(file)) {
    bytes = unsplit_.at(file);
  } else if (std::filesystem::is_regular_file(file, ignored)) {
    bytes = frontend::read_source(file).value_or("");
  }
  const frontend::SourceText text(bytes);
  if (bytes.empty() || text.fault()) return entry->second;
  std::istringstream stream(text.text());
  for (std::string line; std::getline(stream, line);) entry->second.push_back(line);
  return entry->second;
}

std::string_view Sources::line(const std::string& file, uint32_t number) const {
  const std::vector<std::string>& all = lines(file);
  return number >= 1 && number <= all.size() ? all[number - 1] : std::string_view();
}

std::string printable(std::string_view text) {
  constexpr size_t longest = 240;
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  std::string line(text.substr(0, longest));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text.size() > longest ? line + "..." : line;
}

}  // namespace genslc::report
