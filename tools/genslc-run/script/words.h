#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "ir/interface.h"
#include "sim/format.h"

namespace genslc::tools {

// A tokeniser for one line of a script. Parentheses, commas and semicolons count as blanks. Its
// functions throw a Verdict for anything that they cannot parse.
class Words {
 public:
  explicit Words(std::string_view line) : line_(line), rest_(line) {}

  // Returns an empty word at the end of the line.
  std::string_view next();
  std::string_view peek() const { return Words(*this).next(); }
  // Consumes the words of `phrase` and returns true if they come next.
  bool take(std::string_view phrase);

  double real();
  float single() { return static_cast<float>(real()); }
  int64_t integer();
  // An integer from 0 to `largest`.
  uint32_t index(uint32_t largest);
  // Reads `channels` numbers, and sets the remaining channels to 1.
  sim::Color color(unsigned channels = 4);
  // Returns the number's bits. A float that is written in hexadecimal gives its bits directly.
  uint64_t scalar(ir::Type type);

  template <class T>
  T choose(std::initializer_list<std::pair<std::string_view, T>> choices) {
    for (const auto& [name, value] : choices) {
      if (take(name)) return value;
    }
    unknown();
  }

  [[noreturn]] void unknown() const;
  [[noreturn]] void invalid() const;

 private:
  std::string_view line_, rest_;
};

// Parses a type name such as "uvec2" or "mat3x4". Scripts set booleans as integers.
ir::Type parse_glsl_type(Words& words);

}  // namespace genslc::tools
