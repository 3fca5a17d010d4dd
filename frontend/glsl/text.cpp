#include "frontend/glsl/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "frontend/files.h"
#include "frontend/glsl/tokens.h"

namespace genslc::frontend {

SourceText::SourceText(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  text_.reserve(bytes.size() + 1);
  for (size_t end = 0; !bytes.empty(); bytes.remove_prefix(end)) {
    end = std::min(bytes.find('\r'), bytes.size());
    text_ += bytes.substr(0, end);
    if (end == bytes.size()) break;
    text_ += '\n';
    end += bytes.substr(end).starts_with("\r\n") ? 2 : 1;
  }
  if (!text_.ends_with('\n')) text_ += '\n';
}

std::optional<Diagnostic> SourceText::fault() const {
  if (text_.size() > max_source_bytes) {
    return Diagnostic::of(
        ir::Error::over_limit(fmt::format("the source is over {} MiB", max_source_bytes >> 20)));
  }
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF")) {
    return Diagnostic{.line = 1, .message = "the source is UTF-16; save it as UTF-8"};
  }
  if (const size_t zero = text_.find('\0'); zero != std::string::npos) {
    return Diagnostic{.line = line_at(&text_[zero]), .message = "the source holds a NUL byte"};
  }
  return std::nullopt;
}

std::optional<Version> SourceText::version() const {
  const std::vector<std::string_view> tokens = directive("version", "");
  if (tokens.size() < 3) return std::nullopt;
  Version found{.compatibility = tokens.back() == "compatibility"};
  std::from_chars(tokens[2].begin(), tokens[2].end(), found.number);
  return found;
}

std::string_view SourceText::stage_pragma() const {
  const std::vector<std::string_view> tokens = directive("pragma", "shader_stage");
  return tokens.size() > 4 ? tokens[4] : "";
}

uint32_t SourceText::extension_line(std::string_view name) const {
  const std::vector<std::string_view> tokens = directive("extension", name);
  return tokens.empty() || tokens.back() == "disable" ? 0 : line_at(tokens[0].data());
}

// Uses memmem, because string::find is slow: it stops at every occurrence of the word's first
// letter.
bool SourceText::mentions(std::string_view word) const {
  const char* const end = text_.data() + text_.size();
  for (const char* at = text_.data();; ++at) {
    at = static_cast<const char*>(memmem(at, end - at, word.data(), word.size()));
    if (at == nullptr) return false;
    if (!is_word_character(at[word.size()])) return true;
  }
}

std::set<std::string_view> SourceText::words_that_start_with(std::string_view prefix) const {
  std::set<std::string_view> words;
  for (size_t at = text_.find(prefix); at != std::string::npos; at = text_.find(prefix, at)) {
    const size_t start = at;
    while (is_word_character(text_[at])) ++at;
    words.emplace(&text_[start], at - start);
  }
  return words;
}

bool SourceText::has_tokens(std::initializer_list<std::string_view> wanted) const {
  if (!std::ranges::all_of(wanted, [&](std::string_view token) { return mentions(token); }))
    return false;
  Tokens tokens(text_);
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token != *wanted.begin()) continue;
    Tokens ahead = tokens;
    const auto follows = [&](std::string_view next) { return ahead.next_on_any_line() == next; };
    if (std::all_of(wanted.begin() + 1, wanted.end(), follows)) return true;
  }
  return false;
}

std::vector<std::string_view> SourceText::tokens_on_line(uint32_t line) const {
  std::vector<std::string_view> found;
  Tokens tokens(text_);
  const char* counted = text_.data();
  uint32_t current = 1;
  for (std::string_view token = tokens.next_on_any_line(); !token.empty() && current <= line;
       token = tokens.next_on_any_line()) {
    current += std::count(std::exchange(counted, token.data()), token.data(), '\n');
    if (current == line) found.push_back(token);
  }
  return found;
}

std::vector<std::string_view> SourceText::directive(std::string_view keyword,
                                                    std::string_view first) const {
  if (!mentions(first.empty() ? keyword : first)) return {};
  Tokens tokens(text_);
  std::vector<std::string_view> line;
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token != "\n") {
      line.push_back(token);
    } else if (line.size() > 2 && line[0] == "#" && line[1] == keyword &&
               (first.empty() || line[2] == first)) {
      return line;
    } else {
      line.clear();
    }
  }
  return {};
}

uint32_t SourceText::line_at(const char* position) const {
  return 1 + static_cast<uint32_t>(std::count(text_.data(), position, '\n'));
}

}  // namespace genslc::frontend
