#include "frontend/glsl/repairs.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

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

bool is_legacy_shadow_lookup(std::string_view name) {
  if (!name.starts_with("shadow1D") && !name.starts_with("shadow2D")) return false;
  name.remove_prefix(std::string_view("shadow2D").size());
  for (std::string_view part : {"Rect", "Proj", "Lod", "GradARB"}) {
    if (name.starts_with(part)) name.remove_prefix(part.size());
  }
  return name.empty();
}

// What goes before and after a lookup, for each DepthTextureMode.
constexpr std::pair<std::string_view, std::string_view> lookup_wrappers[] = {
    {"vec4(", ".xyz, 1.0)"},
    {"", ""},
    {"vec4(0.0, 0.0, 0.0, ", ".x)"},
    {"vec4(", ".x, 0.0, 0.0, 1.0)"}};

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

std::string edit(std::string_view text, std::vector<Edit> edits) {
  std::ranges::sort(edits, {}, [](const Edit& each) { return each.old.data(); });
  std::string edited;
  const char* copied = text.data();
  for (const auto& [old, replacement] : edits) {
    edited.append(copied, old.data()).append(replacement);
    copied = old.end();
  }
  return edited.append(copied, text.end());
}

}  // namespace

Repairs::Repairs(std::string_view text, SourceFacts& facts) : text_(text) {
  struct OpenLookup {
    std::string_view name;
    int depth;
  };
  std::vector<OpenLookup> open;
  int depth = 0;
  std::string_view directive, previous;
  Tokens tokens(text);
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    const std::string_view before = std::exchange(previous, token);
    if (token == "\n")
      directive = {};
    else if (before == "#" && directive.empty())
      directive = token;
    if (directive == "include" || directive == "line" || directive == "error") continue;
    if (token == "(") {
      ++depth;
    } else if (token == ")") {
      --depth;
      if (open.empty() || open.back().depth != depth) continue;
      lookups_.push_back({open.back().name, token});
      open.pop_back();
    } else if (starts_number(token)) {
      // Token pasting or a continued line may add to it.
      const bool is_whole = !text.substr(token.end() - text.data()).starts_with('\\') &&
                            before != "#" && Tokens(tokens).next() != "#";
      if (is_whole) numbers_.push_back(token);
      facts.has_doubles |= token.ends_with("lf") || token.ends_with("LF");
    } else if (token == "do") {
      const std::string_view end = end_of_bare_body(tokens, !directive.empty());
      if (!end.empty()) bare_loops_.push_back({token, end});
    } else if (token.front() == 'd' || token.front() == 'f') {
      facts.has_doubles |= names_a_double_type(token);
    } else if (is_legacy_shadow_lookup(token)) {
      if (introduces_name(before)) facts.own_lookups.emplace(token);
      if ((directive.empty() ? Tokens(tokens).next_on_any_line() : Tokens(tokens).next()) == "(") {
        open.push_back({token, depth});
      } else {
        facts.has_uncalled_lookup = true;
      }
    }
  }
}

std::string Repairs::apply(const SourceFacts& facts, DepthTextureMode depth_mode) const {
  std::vector<Edit> edits;
  for (std::string_view number : numbers_) {
    if (auto exact = rounded(number, facts.has_doubles)) edits.push_back({number, *exact});
  }
  for (const auto& [do_token, while_token] : bare_loops_)
    edits.insert(edits.end(), {{do_token, "do {"}, {while_token, "} while"}});
  const auto [before, after] = lookup_wrappers[static_cast<size_t>(depth_mode)];
  for (const auto& [name, bracket] : lookups_) {
    if (facts.own_lookups.contains(name)) continue;
    edits.push_back({name, std::string(before).append(name)});
    edits.push_back({bracket, std::string(bracket).append(after)});
  }
  return edit(text_, std::move(edits));
}

}  // namespace genslc::frontend
