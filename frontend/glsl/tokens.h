#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace genslc::frontend {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_word_character(char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> is_in_words{};
    for (char i = '0'; i <= 'z'; ++i)
      is_in_words[i] = is_digit(i) || (i >= 'A' && i <= 'Z') || i >= 'a' || i == '_';
    return is_in_words;
  }();
  return table[static_cast<unsigned char>(c)];
}

constexpr bool starts_number(std::string_view text) {
  return !text.empty() &&
         (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])));
}

// The words, numbers, strings, single marks and line feeds of GLSL, without its comments.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : at_(text.begin()), end_(text.end()) {}

  // Empty at the end.
  std::string_view next() {
    do {
      while (at_ != end_ && is_blank(*at_)) ++at_;
      if (at_ == end_) return {};
    } while ((*at_ == '/' || *at_ == '\\') && skip_comment_or_continuation());
    const char* start = at_;
    if (starts_number(rest())) {
      skip_number();
    } else if (is_word_character(*at_)) {
      while (++at_ != end_ && is_word_character(*at_)) {
      }
    } else if (*at_++ == '"') {
      const size_t close = rest().find_first_of("\"\n");
      if (close != std::string_view::npos && at_[close] == '"') at_ += close + 1;
    }
    return {start, at_};
  }

  std::string_view next_on_any_line() {
    std::string_view token = next();
    while (token == "\n") token = next();
    return token;
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
  std::string_view rest() const { return {at_, end_}; }
  void skip(size_t count) { at_ += std::min(count, rest().size()); }

  bool skip_comment_or_continuation() {
    const char* start = at_;
    if (rest().starts_with("//")) {
      skip(rest().find('\n'));
    } else if (rest().starts_with("/*")) {
      skip(rest().find("*/", 2));
      skip(2);
    } else if (rest().starts_with("\\\n")) {
      skip(2);
    }
    return at_ != start;
  }

  void skip_number() {
    const bool is_hex = rest().starts_with("0x") || rest().starts_with("0X");
    const auto is_exponent_sign = [&] {
      return (*at_ == '+' || *at_ == '-') && !is_hex && (at_[-1] == 'e' || at_[-1] == 'E');
    };
    while (++at_ != end_ && (is_word_character(*at_) || *at_ == '.' || is_exponent_sign())) {
    }
  }

  const char* at_;
  const char* end_;
};

}  // namespace genslc::frontend
