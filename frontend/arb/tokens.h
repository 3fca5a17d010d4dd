#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "ir/error.h"

namespace genslc::frontend::arb {

// A tokeniser for the words, numbers and punctuation of a program. Every failure throws an
// ir::Error with the line.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { next(); }

  // Empty at the end of the text.
  std::string_view peek() const { return current_; }
  std::string_view next();
  bool at_word() const;
  bool at_number() const;

  bool take(std::string_view token);
  void expect(std::string_view token);
  // Consumes a dot and one of these words, if both come next. Returns the word, or an empty one.
  std::string_view take_member(std::initializer_list<std::string_view> words);
  std::string_view member(std::initializer_list<std::string_view> words);

  std::string_view word();
  float number();
  // A whole number below `limit`.
  uint32_t integer(uint32_t limit);
  // Each parses "[n]". The optional one returns 0 if there is no subscript.
  uint32_t subscript(uint32_t limit);
  uint32_t optional_subscript(uint32_t limit) { return peek() == "[" ? subscript(limit) : 0; }

  // The location of the last token that was consumed.
  ir::Location location() const { return {.line = previous_line_}; }
  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void expected(std::string_view what) const;

 private:
  void skip_blanks();
  size_t token_length() const;

  std::string_view rest_, current_;
  uint32_t line_ = 1, previous_line_ = 1;
};

}  // namespace genslc::frontend::arb
