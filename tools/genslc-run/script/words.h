#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "ir/interface.h"
#include "sim/format.h"

namespace genslc::tools {

// The words of one line of a script. Brackets, commas and semicolons count as blanks.
// Whatever cannot be understood throws a Verdict.
class Words {
 public:
  explicit Words(std::string_view line) : line_(line), rest_(line) {}

  // Empty at the end.
  std::string_view next();
  std::string_view peek() const { return Words(*this).next(); }
  // Takes these words if they are next.
  bool take(std::string_view phrase);

  double real();
  float single() { return static_cast<float>(real()); }
  int64_t integer();
  // An integer from 0 to `largest`.
  uint32_t index(uint32_t largest);
  // The missing channels are 1.
  sim::Color color(unsigned channels = 4);
  // As stored. A float in hexadecimal gives its bits.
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

// The type that a script calls "uvec2" or "mat3x4". Booleans are set as integers.
ir::Type parse_glsl_type(Words& words);

}  // namespace genslc::tools
