#pragma once

#include <charconv>

#include "frontend/diagnostic.h"
#include "frontend/glsl/options.h"
#include "frontend/glsl/tokens.h"

namespace genslc::frontend {

// Reads the tokens of preprocessed source, and tracks the file, line and bracket depth of each.
class Scanner {
 public:
  Scanner(std::string_view text, std::string_view file, Version version)
      : tokens_(text), file_(file), names_next_line_(version.is_es() || version.number >= 330) {}

  std::string_view next() {
    for (;;) {
      const std::string_view token = tokens_.next();
      if (token == "\n") {
        ++line_;
      } else if (token == "#") {
        read_directive();
      } else {
        depth_ += (token == "{" || token == "(" || token == "[") -
                  (token == "}" || token == ")" || token == "]");
        return token;
      }
    }
  }

  int depth() const { return depth_; }
  Diagnostic place() const { return {.file = std::string(file_), .line = line_}; }

 private:
  void read_directive() {
    std::string_view token = tokens_.next();
    if (token == "line") {
      token = tokens_.next();
      std::from_chars(token.begin(), token.end(), line_);
      line_ -= names_next_line_;
      token = tokens_.next();
      if (token.starts_with('"')) file_ = token.substr(1, token.size() - 2);
    }
    while (!token.empty() && token != "\n") token = tokens_.next();
    ++line_;
  }

  Tokens tokens_;
  std::string_view file_;
  bool names_next_line_;
  uint32_t line_ = 1;
  int depth_ = 0;
};

}  // namespace genslc::frontend
