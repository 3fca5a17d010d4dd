// What is read from source text, and changed in it, before glslang sees it. No change moves a line.

#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/diagnostic.h"
#include "frontend/glsl/options.h"

namespace genslc::frontend {

class SourceText {
 public:
  // Drops a byte order mark, and ends every line with one line feed.
  explicit SourceText(std::string_view bytes);

  const std::string& text() const { return text_; }
  // An error if the bytes cannot be GLSL, whatever they say. It lacks the file's name.
  std::optional<Diagnostic> fault() const;

  std::optional<Version> version() const;
  // The argument of `#pragma shader_stage(...)`, or empty.
  std::string_view stage_pragma() const;
  // The line of the #extension that enables it, or 0.
  uint32_t extension_line(std::string_view name) const;
  // Whether a word ends in these characters, comments included. Far quicker than reading tokens.
  bool mentions(std::string_view word) const;
  // Comments included.
  std::set<std::string_view> words_that_start_with(std::string_view prefix) const;
  // Whether these tokens follow one another somewhere outside comments.
  bool has_tokens(std::initializer_list<std::string_view> tokens) const;
  std::vector<std::string_view> tokens_on_line(uint32_t line) const;

 private:
  // The tokens of the first line that starts with these.
  std::vector<std::string_view> directive(std::string_view keyword, std::string_view first) const;
  uint32_t line_at(const char* position) const;

  std::string text_;
};

}  // namespace genslc::frontend
