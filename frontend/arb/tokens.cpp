#include "frontend/arb/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace genslc::frontend::arb {
namespace {

constexpr size_t longest_quote = 40;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

char at(std::string_view text, size_t i) { return i < text.size() ? text[i] : '\0'; }

// The texture targets 1D, 2D and 3D are words.
bool starts_word(std::string_view text) {
  return is_letter(at(text, 0)) || (is_digit(at(text, 0)) && at(text, 1) == 'D');
}

bool starts_number(std::string_view text) {
  return !starts_word(text) && is_digit(at(text, at(text, 0) == '.' ? 1 : 0));
}

size_t number_length(std::string_view text) {
  const auto after_digits = [&](size_t i) {
    while (is_digit(at(text, i))) ++i;
    return i;
  };
  size_t end = after_digits(0);
  if (at(text, end) == '.' && at(text, end + 1) != '.') end = after_digits(end + 1);
  if (at(text, end) != 'e' && at(text, end) != 'E') return end;
  const size_t exponent = end + (at(text, end + 1) == '+' || at(text, end + 1) == '-' ? 2 : 1);
  return is_digit(at(text, exponent)) ? after_digits(exponent) : end;
}

}  // namespace

void Tokens::skip_blanks() {
  for (bool in_comment = false; !rest_.empty(); rest_.remove_prefix(1)) {
    const char c = rest_[0];
    in_comment = c == '#' || (in_comment && c != '\n');
    if (!in_comment && c != ' ' && c != '\t' && c != '\n') return;
    line_ += c == '\n' ? 1 : 0;
  }
}

size_t Tokens::token_length() const {
  if (starts_number(rest_)) return number_length(rest_);
  if (!starts_word(rest_)) return std::min<size_t>(rest_.starts_with("..") ? 2 : 1, rest_.size());
  return std::ranges::find_if(rest_, [](char c) { return !is_letter(c) && !is_digit(c); }) -
         rest_.begin();
}

std::string_view Tokens::next() {
  previous_line_ = line_;
  skip_blanks();
  if (rest_.empty()) line_ = previous_line_;
  const std::string_view token = rest_.substr(0, token_length());
  rest_.remove_prefix(token.size());
  return std::exchange(current_, token);
}

bool Tokens::at_word() const { return starts_word(current_); }
bool Tokens::at_number() const { return starts_number(current_); }

bool Tokens::take(std::string_view token) {
  if (current_ != token) return false;
  next();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!take(token)) expected(fmt::format("'{}'", token));
}

std::string_view Tokens::take_member(std::initializer_list<std::string_view> words) {
  Tokens ahead = *this;
  if (!ahead.take(".") || std::ranges::count(words, ahead.peek()) == 0) return {};
  *this = ahead;
  return next();
}

std::string_view Tokens::member(std::initializer_list<std::string_view> words) {
  expect(".");
  if (std::ranges::count(words, current_) == 0)
    expected(fmt::format("one of {}", fmt::join(words, ", ")));
  return next();
}

std::string_view Tokens::word() {
  if (!at_word()) expected("a name");
  return next();
}

float Tokens::number() {
  if (!at_number()) expected("a number");
  const std::string_view text = next();
  double value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc{})
    fail("the number is out of range");
  return static_cast<float>(value);
}

uint32_t Tokens::integer(uint32_t limit) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(current_.begin(), current_.end(), value);
  if (error != std::errc{} || end != current_.end() || value >= limit)
    expected(fmt::format("a whole number below {}", limit));
  next();
  return value;
}

uint32_t Tokens::subscript(uint32_t limit) {
  expect("[");
  const uint32_t value = integer(limit);
  expect("]");
  return value;
}

void Tokens::fail(const std::string& message) const {
  throw ir::Error::invalid(message, location());
}

void Tokens::expected(std::string_view what) const {
  const char first = at(current_, 0);
  const std::string found = current_.empty() ? "the end of the text"
                            : first < ' ' || first > '~'
                                ? fmt::format("the byte {:#04x}", uint8_t(first))
                                : fmt::format("'{}'", current_.substr(0, longest_quote));
  throw ir::Error::invalid(fmt::format("expected {}, not {}", what, found), {.line = line_});
}

}  // namespace genslc::frontend::arb
