#include "tools/genslc/arguments.h"

#include <fmt/core.h>

#include <cctype>

#include "frontend/glsl/text.h"
#include "tools/common/files.h"

namespace genslc::tools {
namespace {

constexpr unsigned max_response_depth = 16;
constexpr size_t max_response_files = 1000;

// Splits an argument file as GCC does: blanks separate words, except in quotes or after a
// backslash.
std::vector<std::string> words_of(const frontend::Source& file) {
  const frontend::SourceText source(file.text);
  if (const auto fault = source.fault())
    throw ToolError(fmt::format("cannot read '{}': {}", file.name, fault->message));
  const std::string& text = source.text();
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c))) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word) words.emplace_back();
    is_in_word = true;
    if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = c == quote ? '\0' : c;
    } else {
      words.back() += c == '\\' ? text[++i] : c;  // The text ends in a line feed, so ++i is safe.
    }
  }
  if (quote != 0) throw ToolError(fmt::format("a quote in '{}' is not closed", file.name));
  return words;
}

}  // namespace

Arguments::Arguments(std::span<const std::string_view> given) {
  for (const std::string_view argument : given) add(argument, 0);
}

void Arguments::add(std::string_view argument, unsigned depth) {
  if (!argument.starts_with('@')) {
    words_.emplace_back(argument);
    return;
  }
  if (depth == max_response_depth || response_files_.size() == max_response_files)
    throw ToolError(fmt::format("too many nested argument files at '{}'", argument));
  for (const std::string& word :
       words_of(read_file(response_files_.emplace_back(argument.substr(1)))))
    add(word, depth + 1);
}

bool Arguments::advance() {
  if (next_ == words_.size()) return false;
  option_ = current_ = words_[next_++];
  return true;
}

void Arguments::take_value() {
  if (next_ == words_.size()) throw ToolError(fmt::format("'{}' needs a value", option_));
  value_ = words_[next_++];
}

bool Arguments::has_joined_value(std::string_view name) {
  if (!current_.starts_with(name)) return false;
  option_ = current_.substr(0, name.size());
  value_ = current_.substr(name.size());
  if (value_.empty()) take_value();
  return true;
}

bool Arguments::has_value(std::string_view name) {
  if (name.size() == 2 || is(name)) return has_joined_value(name);
  if (!current_.starts_with(name) || current_[name.size()] != '=') return false;
  option_ = current_.substr(0, name.size());
  value_ = current_.substr(name.size() + 1);
  return true;
}

unsigned Arguments::number(unsigned least) const {
  const std::optional<unsigned> parsed = parse_number<unsigned>(value_);
  if (!parsed || *parsed < least) refuse_value(fmt::format("a number from {} up", least));
  return *parsed;
}

void Arguments::refuse_value(std::string_view wanted) const {
  throw ToolError(fmt::format("invalid value '{}' for {}; use {}", value_, option_, wanted));
}

std::vector<std::string_view> split_at_commas(std::string_view list) {
  std::vector<std::string_view> items;
  for (size_t comma = 0; (comma = list.find(',')) != std::string_view::npos;
       list.remove_prefix(comma + 1))
    items.push_back(list.substr(0, comma));
  items.push_back(list);
  return items;
}

}  // namespace genslc::tools
