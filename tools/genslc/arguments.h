#pragma once

#include <charconv>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace genslc::tools {

// A cursor over the command line. Whatever is wrong there, it throws a ToolError.
class Arguments {
 public:
  // Replaces each @FILE by the words in it.
  explicit Arguments(std::span<const std::string_view> given);

  const std::vector<std::string>& response_files() const { return response_files_; }

  // Moves to the next argument, if there is one.
  bool advance();
  std::string_view current() const { return current_; }
  bool is(std::string_view name) const { return current_ == name; }
  // Takes the value of "-Xvalue", "-X value", "--name=value" or "--name value".
  bool has_value(std::string_view name);
  // The same for an option such as -MF, whose value may follow it directly.
  bool has_joined_value(std::string_view name);
  // Takes a further word as the value.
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

// Nothing unless all of the text is one number of this type.
template <class T, class... Base>
std::optional<T> parse_number(std::string_view text, Base... base) {
  T number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// Decimal, or hexadecimal after "0x".
inline std::optional<uint64_t> parse_unsigned(std::string_view text) {
  return text.starts_with("0x") ? parse_number<uint64_t>(text.substr(2), 16)
                                : parse_number<uint64_t>(text);
}

std::vector<std::string_view> split_at_commas(std::string_view list);

}  // namespace genslc::tools
