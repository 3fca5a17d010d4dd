#include "tools/genslc/depfile.h"

#include <fmt/format.h>
#include <glob.h>

#include <set>
#include <utility>

#include "tools/common/files.h"

namespace genslc::tools {
namespace {

enum class Place : uint8_t { target, first_prerequisite, later_prerequisite };

// Make expands wildcards. A pattern that matches nothing stands for itself.
bool matches_other_files(const std::string& path) {
  if (path.find_first_of("?[") == std::string::npos) return false;
  glob_t found{};
  const bool is_ambiguous = glob(path.c_str(), 0, nullptr, &found) == 0 &&
                            (found.gl_pathc != 1 || found.gl_pathv[0] != path);
  globfree(&found);
  return is_ambiguous;
}

// The part of a name that a rule cannot hold, or nothing.
std::string_view unwritable_part(std::string_view path, Place place) {
  // Ninja ends a name at each of these, and keeps the backslash that Make would need.
  std::string characters = ";|*<>^`\x7F";
  for (char control = 1; control < ' '; ++control) characters += control;
  if (place != Place::later_prerequisite) characters += '=';  // Make would see an assignment.
  if (place == Place::target) characters += '%';              // And here a pattern rule.
  if (const size_t at = path.find_first_of(characters); at != path.npos) return path.substr(at, 1);

  // After another name, these too start an assignment.
  for (const std::string_view start : {"=", "+=", "?=", "!="}) {
    if (path.starts_with(start)) return start;
  }
  // The two count these backslashes differently.
  for (const std::string_view pair : {"\\#", "\\:", "\\$", "\\="}) {
    if (path.find(pair) != path.npos) return pair;
  }
  // To Make these are a home folder, a member of an archive and a group of targets.
  std::string_view start = path;
  while (start.starts_with("./")) start.remove_prefix(2);
  if (start.starts_with('~')) return "~";
  if (path.ends_with(')')) return ")";
  if (path.ends_with('&') && place == Place::target) return "&";
  // The separator that follows would change the meaning of these.
  for (const std::string_view end : {"\\", ":", " "}) {
    if (path.ends_with(end)) return end;
  }
  return {};
}

std::string escape(const std::string& path, Place place) {
  if (const std::string_view part = unwritable_part(path, place); !part.empty()) {
    throw ToolError(fmt::format("a dependency file cannot name '{}', because of the '{}'{}", path,
                                part, place == Place::target ? " in a target" : ""));
  }
  if (matches_other_files(path)) {
    throw ToolError(fmt::format(
        "a dependency file cannot name '{}', because as a pattern it matches other files", path));
  }
  std::string escaped;
  size_t backslashes = 0;
  for (const char c : path) {
    // Only before a blank do backslashes need doubling.
    if (c == ' ') escaped.append(backslashes + 1, '\\');
    if (c == '#' || c == ':') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

}  // namespace

std::string escape_target(const std::string& path) { return escape(path, Place::target); }

std::string make_rule(const std::string& output, std::span<const InputFile> inputs,
                      std::span<const std::string> includes, const DependencyOptions& options) {
  std::string rule = options.targets.empty() ? escape_target(output)
                                             : fmt::format("{}", fmt::join(options.targets, " "));
  rule += ':';
  Place place = Place::first_prerequisite;
  const auto add = [&](const std::string& path) {
    rule += ' ' + escape(path, std::exchange(place, Place::later_prerequisite));
  };
  for (const InputFile& input : inputs) {
    if (input.path != "-") add(input.path);
  }
  std::set<std::string> others(includes.begin(), includes.end());
  others.insert(options.settings_files.begin(), options.settings_files.end());
  std::string phony_rules;
  for (const std::string& path : others) {
    add(path);
    if (options.phony_targets) phony_rules += escape_target(path) + ":\n";
  }
  return rule + '\n' + phony_rules;
}

}  // namespace genslc::tools
