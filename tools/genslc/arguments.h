#pragma once

#include <charconv>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace genslc::tools {

// A cursor over the command line. Its functions throw a ToolError for any mistake in the arguments.
class Arguments {
 public:
  // Replaces each @FILE by the words in it.
  explicit Arguments(std::span<const std::string_view> given);

  const std::vector<std::string>& response_files() const { return response_files_; }

  // Moves to the next argument, if there is one.
  bool advance();
  std::string_view current() const { return current_; }
  bool is(std::string_view name) const { return current_ == name; }
  // Returns whether the current argument is this option, and if so reads its value. It accepts
  // "-Xvalue", "-X value", "--name=value" and "--name value".
  bool has_value(std::string_view name);
  // Like has_value(), for an option such as -MF whose value may follow it with no separator.
  bool has_joined_value(std::string_view name);
  // Reads the next word as the value.
  void take_value();
  std::span<const std::string> rest() const { return std::span(words_).subspan(next_); }
  std::string_view value() const { return value_; }

  template <class T>
  using Choices = std::initializer_list<std::pair<std::string_view, T>>;

  template <class T>
  T choice(Choices<T> choices) const {
    std::string names;
    for (const auto& [name, meaning] : choices) {
      if (name == value_) return meaning;
      names.append(names.empty() ? "" : ", ").append(name);
    }
    refuse_value("one of " + names);
  }

  unsigned number(unsigned least = 0) const;
  [[noreturn]] void refuse_value(std::string_view wanted) const;

 private:
  void add(std::string_view argument, unsigned depth);

  std::vector<std::string> words_, response_files_;
  size_t next_ = 0;
  std::string_view current_, option_, value_;
};

// Returns nothing unless the whole text is one number of this type.
template <class T, class... Base>
std::optional<T> parse_number(std::string_view text, Base... base) {
  T number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// Parses a decimal number, or a hexadecimal one after "0x".
inline std::optional<uint64_t> parse_unsigned(std::string_view text) {
  return text.starts_with("0x") ? parse_number<uint64_t>(text.substr(2), 16)
                                : parse_number<uint64_t>(text);
}

std::vector<std::string_view> split_at_commas(std::string_view list);

}  // namespace genslc::tools
