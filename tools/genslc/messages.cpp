#include "tools/genslc/messages.h"

#include <fmt/color.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "tools/genslc/hints.h"

namespace genslc::tools {
namespace {

using driver::Diagnostic;

MessageStyle default_style() {
  if (isatty(STDERR_FILENO) == 0) return MessageStyle::plain;
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  const bool wants_colour = setting("NO_COLOR").empty() && setting("TERM") != "dumb";
  return wants_colour ? MessageStyle::colour : MessageStyle::source;
}

// Returns the marks that underline the offending token. glslang gives no column, but most of its
// messages start with the token in quotes.
std::string underline(std::string_view line, std::string_view message) {
  const size_t end = message.find('\'', 1);
  if (!message.starts_with('\'') || end == std::string_view::npos || end == 1) return "";
  const std::string_view token = message.substr(1, end - 1);
  const size_t at = line.find(token);
  if (at == std::string_view::npos || line.rfind(token) != at) return "";
  const auto starts_character = [](unsigned char c) { return (c & 0xC0) != 0x80; };
  return std::string(std::ranges::count_if(line.substr(0, at), starts_character), ' ') + '^' +
         std::string(token.size() - 1, '~');
}

std::string counted(unsigned count, std::string_view noun) {
  return count == 0 ? "" : fmt::format("{} {}{}", count, noun, count > 1 ? "s" : "");
}

// Ignores a failed write, because there is nowhere to report it.
void put(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

Messages::Messages(std::optional<MessageStyle> style) : style_(style.value_or(default_style())) {}

void Messages::print_one(const Diagnostic& diagnostic) const {
  if (style_ != MessageStyle::colour) return put(diagnostic.text() + '\n');
  using fmt::terminal_color;
  constexpr terminal_color colours[] = {terminal_color::cyan, terminal_color::magenta,
                                        terminal_color::red};
  const auto colour = fmt::fg(colours[static_cast<size_t>(diagnostic.severity)]);
  put(fmt::format(fmt::emphasis::bold, "{}: ", diagnostic.place()) +
      fmt::format(colour | fmt::emphasis::bold, "{}: ", diagnostic.severity_name()) +
      diagnostic.message + '\n');
}

void Messages::print(const driver::Diagnostics& diagnostics, const report::Sources& sources) {
  std::set<std::string_view> given_hints;
  for (const Diagnostic& diagnostic : diagnostics) {
    errors_ += diagnostic.is_error();
    warnings_ += diagnostic.severity == Diagnostic::Severity::warning;
    print_one(diagnostic);
    const std::string_view line =
        diagnostic.line != 0 ? sources.line(diagnostic.file, diagnostic.line) : "";
    if (style_ != MessageStyle::plain && !line.empty()) {
      const std::string shown = report::printable(line),
                        marks = underline(shown, diagnostic.message);
      put(fmt::format("{:5} | {}\n", diagnostic.line, shown));
      if (!marks.empty()) put(fmt::format("      | {}\n", marks));
    }
    const std::string_view hint = diagnostic.is_error() ? hint_for(diagnostic.message, line) : "";
    if (!hint.empty() && given_hints.insert(hint).second)
      print_one({Diagnostic::Severity::note, diagnostic.file, diagnostic.line, std::string(hint)});
  }
}

void Messages::print_tool_error(const std::string& message) {
  has_tool_error_ = true;
  print_one({.file = "genslc", .message = message});
}

void Messages::print_summary() const {
  if (warnings_ + errors_ == 0) return;
  put(fmt::format("{}{}{} generated.\n", counted(warnings_, "warning"),
                  warnings_ != 0 && errors_ != 0 ? " and " : "", counted(errors_, "error")));
}

}  // namespace genslc::tools
