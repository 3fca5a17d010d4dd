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

// Splits GLSL into words, numbers, strings, single punctuation marks and line feeds, and skips its
// comments.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : at_(text.begin()), end_(text.end()) {}

  // Empty at the end.
  std::string_view next() {
    do {
      skip_while(is_blank);
      if (at_ == end_) return {};
    } while ((*at_ == '/' || *at_ == '\\') && skip_comment_or_continuation());
    const char* start = at_;
    if (is_word_character(*at_) && !is_digit(*at_)) {
      skip_while(is_word_character);
    } else if (starts_number(rest())) {
      skip_number();
    } else if (*at_++ == '"') {
      skip_string();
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

  // Uses a local pointer, which unlike the member can stay in a register.
  void skip_while(auto is_wanted) {
    const char* at = at_;
    while (at != end_ && is_wanted(*at)) ++at;
    at_ = at;
  }

  bool skip_comment_or_continuation();
  void skip_number();
  void skip_string();

  const char* at_;
  const char* end_;
};

}  // namespace genslc::frontend
