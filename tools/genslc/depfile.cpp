#include "tools/genslc/depfile.h"

#include <fmt/format.h>
#include <glob.h>

#include <set>
#include <utility>

#include "tools/common/files.h"

namespace genslc::tools {
namespace {

enum class Place : uint8_t { target, first_prerequisite, later_prerequisite };

// Make expands wildcards in a name. That is harmless if the pattern matches nothing, or only the
// file itself.
bool matches_other_files(const std::string& path) {
  if (path.find_first_of("?[") == std::string::npos) return false;
  glob_t found{};
  const bool is_ambiguous = glob(path.c_str(), 0, nullptr, &found) == 0 &&
                            (found.gl_pathc != 1 || found.gl_pathv[0] != path);
  globfree(&found);
  return is_ambiguous;
}

// Returns the part of a name that cannot be written in a rule, or an empty string.
std::string_view unwritable_part(std::string_view path, Place place) {
  // Ninja ends a name at each of these characters, and does not remove the backslash that Make
  // would need before it.
  std::string characters = ";|*<>^`\x7F";
  for (char control = 1; control < ' '; ++control) characters += control;
  if (place != Place::later_prerequisite) characters += '=';  // Make would see an assignment.
  if (place == Place::target) characters += '%';              // Make would see a pattern rule.
  if (const size_t at = path.find_first_of(characters); at != path.npos) return path.substr(at, 1);

  // After another name, these prefixes also make the line an assignment.
  for (const std::string_view start : {"=", "+=", "?=", "!="}) {
    if (path.starts_with(start)) return start;
  }
  // Make and Ninja treat the backslash in these pairs differently.
  for (const std::string_view pair : {"\\#", "\\:", "\\$", "\\="}) {
    if (path.find(pair) != path.npos) return pair;
  }
  // Make reads these as a home folder, a member of an archive and a group of targets.
  std::string_view start = path;
  while (start.starts_with("./")) start.remove_prefix(2);
  if (start.starts_with('~')) return "~";
  if (path.ends_with(')')) return ")";
  if (path.ends_with('&') && place == Place::target) return "&";
  // At the end of a name, these would combine with the separator that follows.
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
    // Backslashes need doubling only before a blank.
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
