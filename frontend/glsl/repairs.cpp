#include "frontend/glsl/repairs.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "frontend/glsl/tokens.h"

namespace genslc::frontend {
namespace {

struct Edit {
  std::string_view old;  // A part of the text.
  std::string replacement;
};

bool names_a_double_type(std::string_view word) {
  for (std::string_view stem : {"dvec", "dmat", "f64vec", "f64mat"}) {
    if (word.starts_with(stem) && starts_number(word.substr(stem.size()))) return true;
  }
  return word == "double" || word == "float64_t";
}

// glslang also folds in double. So the result is the float's shortest decimal, not its exact value,
// with which int(0.7 * 10.0) would be 6. Where a float may become a double it has to be exact.
std::optional<std::string> rounded(std::string_view literal, bool may_become_double) {
  if (literal.ends_with('f') || literal.ends_with('F')) literal.remove_suffix(1);
  const bool survives =
      std::ranges::count_if(literal, is_digit) <= std::numeric_limits<float>::digits10;
  if ((survives && !may_become_double) || literal.find_first_of(".eE") == std::string_view::npos)
    return std::nullopt;
  double written = 0;
  float single = 0;
  const auto [end, error] = std::from_chars(literal.begin(), literal.end(), single);
  std::from_chars(literal.begin(), literal.end(), written);
  if (error != std::errc() || end != literal.end() || single == written) return std::nullopt;
  const bool is_integer = single == std::trunc(single);
  std::string text = may_become_double || is_integer ? fmt::format("{}", double{single})
                                                     : fmt::format("{}", single);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

// The `while` that ends a body which needs braces, or nothing. The tokens start after the `do`.
std::string_view end_of_bare_body(Tokens tokens, bool is_in_directive) {
  const auto next = [&] { return is_in_directive ? tokens.next() : tokens.next_on_any_line(); };
  std::string_view token = next();
  for (std::string_view scoped : {"{", "[", "if", "for", "while", "switch"}) {
    if (token == scoped) return {};
  }
  int depth = 0;  // Of braces and of conditional directives.
  for (; !token.empty() && token != "\n" && token != "do" && depth >= 0; token = next()) {
    if (token == "while") return depth == 0 ? token : std::string_view();
    if (token == "#") token = next();
    if (token == "{" || token == "if" || token == "ifdef" || token == "ifndef") ++depth;
    if (token == "}" || token == "endif") --depth;
    if (depth == 0 && (token == "else" || token == "elif")) break;
  }
  return {};
}

std::string apply(std::string_view text, std::vector<Edit> edits) {
  std::ranges::sort(edits, {}, [](const Edit& edit) { return edit.old.data(); });
  std::string edited;
  const char* copied = text.data();
  for (const auto& [old, replacement] : edits) {
    edited.append(copied, old.data()).append(replacement);
    copied = old.end();
  }
  return edited.append(copied, text.end());
}

}  // namespace

std::string repair_for_glslang(std::string_view text) {
  std::vector<Edit> edits;
  std::vector<std::string_view> numbers;
  bool has_doubles = false;
  std::string_view directive, previous;
  Tokens tokens(text);
  for (auto token = tokens.next(); !token.empty(); previous = token, token = tokens.next()) {
    if (token == "\n") directive = {};
    if (previous == "#" && directive.empty()) directive = token;
    if (directive == "include" || directive == "line" || directive == "error") continue;
    if (starts_number(token)) {
      // Token pasting or a continued line may add to it.
      const bool is_whole = !text.substr(token.end() - text.data()).starts_with('\\') &&
                            previous != "#" && Tokens(tokens).next() != "#";
      if (is_whole) numbers.push_back(token);
      has_doubles |= token.ends_with("lf") || token.ends_with("LF");
    } else if (token == "do") {
      const std::string_view end = end_of_bare_body(tokens, !directive.empty());
      if (!end.empty()) edits.insert(edits.end(), {{token, "do {"}, {end, "} while"}});
    } else if (token.front() == 'd' || token.front() == 'f') {
      has_doubles |= names_a_double_type(token);
    }
  }
  for (std::string_view number : numbers) {
    if (auto replacement = rounded(number, has_doubles)) edits.push_back({number, *replacement});
  }
  return apply(text, std::move(edits));
}

}  // namespace genslc::frontend
