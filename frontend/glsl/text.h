// Normalises source text and searches it before glslang sees it. Normalising keeps every line
// number.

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
  // Returns an error if the bytes cannot be GLSL at all. The error has no file name.
  std::optional<Diagnostic> fault() const;

  std::optional<Version> version() const;
  // The argument of `#pragma shader_stage(...)`, or empty.
  std::string_view stage_pragma() const;
  // Returns the line of the #extension that enables `name`, or 0.
  uint32_t extension_line(std::string_view name) const;
  // Whether any word ends in these characters, even in a comment. This is a much quicker test than
  // reading tokens.
  bool mentions(std::string_view word) const;
  // Also searches comments.
  std::set<std::string_view> words_that_start_with(std::string_view prefix) const;
  // Whether these tokens follow one another somewhere outside comments.
  bool has_tokens(std::initializer_list<std::string_view> tokens) const;
  std::vector<std::string_view> tokens_on_line(uint32_t line) const;

 private:
  // Returns the tokens of the first line that starts with `#`, `keyword` and, unless it is empty,
  // `first`.
  std::vector<std::string_view> directive(std::string_view keyword, std::string_view first) const;
  uint32_t line_at(const char* position) const;

  std::string text_;
};

}  // namespace genslc::frontend
