#include "tools/genslc/depfile.h"

#include <fmt/format.h>

#include <set>

#include "tools/common/files.h"

namespace genslc::tools {

std::string escape_for_make(std::string_view path) {
  if (path.find_first_of("\r\n") != std::string_view::npos || path.ends_with('\\'))
    throw ToolError(fmt::format("a dependency file cannot name '{}'", path));
  std::string escaped;
  size_t backslashes = 0;
  for (const char c : path) {
    // Only before a blank do backslashes need doubling.
    if (c == ' ' || c == '\t') escaped.append(backslashes + 1, '\\');
    if (c == '#' || c == ':') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

std::string make_rule(const std::string& output, std::span<const InputFile> inputs,
                      std::span<const std::string> includes, const DependencyOptions& options) {
  std::string rule = options.targets.empty() ? escape_for_make(output)
                                             : fmt::format("{}", fmt::join(options.targets, " "));
  rule += ':';
  for (const InputFile& input : inputs) {
    if (input.path != "-") rule += ' ' + escape_for_make(input.path);
  }
  std::set<std::string> others(includes.begin(), includes.end());
  others.insert(options.settings_files.begin(), options.settings_files.end());
  std::string phony_rules;
  for (const std::string& path : others) {
    rule += ' ' + escape_for_make(path);
    if (options.phony_targets) phony_rules += escape_for_make(path) + ":\n";
  }
  return rule + '\n' + phony_rules;
}

}  // namespace genslc::tools
