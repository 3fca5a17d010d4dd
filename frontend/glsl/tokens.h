#pragma once

#include <algorithm>
#include <string_view>

namespace genslc::frontend {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
constexpr bool starts_number(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && is_digit(text.front());
}

// The words, numbers, single marks and line feeds of GLSL, without its comments.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  // Empty at the end.
  std::string_view next() {
    skip_blanks();
    const std::string_view token =
        rest_.substr(0, starts_number(rest_) ? number_length() : word_length());
    rest_.remove_prefix(token.size());
    return token;
  }

  std::string_view next_on_any_line() {
    std::string_view token = next();
    while (token == "\n") token = next();
    return token;
  }

 private:
  void skip(size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }

  void skip_blanks() {
    while (!rest_.empty()) {
      const char c = rest_.front();
      if (c == ' ' || c == '\t' || c == '\v' || c == '\f') {
        skip(1);
      } else if (rest_.starts_with("\\\n")) {
        skip(2);
      } else if (rest_.starts_with("//")) {
        skip(rest_.find('\n'));
      } else if (rest_.starts_with("/*")) {
        skip(rest_.find("*/", 2));
        skip(2);
      } else {
        return;
      }
    }
  }

  size_t word_length() const {
    return std::max<size_t>(std::ranges::find_if_not(rest_, is_word_character) - rest_.begin(), 1);
  }

  size_t number_length() const {
    const bool is_hex = rest_.starts_with("0x") || rest_.starts_with("0X");
    size_t length = 1;
    for (; length < rest_.size(); ++length) {
      const char c = rest_[length];
      const bool is_in_exponent = !is_hex && (rest_[length - 1] == 'e' || rest_[length - 1] == 'E');
      if (!is_word_character(c) && c != '.' && !(is_in_exponent && (c == '+' || c == '-'))) break;
    }
    return length;
  }

  std::string_view rest_;
};

}  // namespace genslc::frontend
