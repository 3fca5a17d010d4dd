#include "frontend/glsl/log.h"

#include <algorithm>
#include <charconv>

namespace genslc::frontend {
namespace {

constexpr std::string_view limit_suffix = ": limit exceeded";

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Takes "file:line: " from the front. The file's name may itself hold colons.
void take_position(std::string_view& text, Diagnostic& diagnostic) {
  for (size_t colon = text.find(':'); colon != std::string_view::npos;
       colon = text.find(':', colon + 1)) {
    uint32_t line = 0;
    const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), line);
    std::string_view rest(end, text.end());
    if (error != std::errc() || !remove_prefix(rest, ": ")) continue;
    // After `#line N M`, and in the preamble, glslang has only a number for the file.
    const std::string_view name = text.substr(0, colon);
    if (name.find_first_not_of("-0123456789") != std::string_view::npos) diagnostic.file = name;
    diagnostic.line = line;
    text = rest;
    return;
  }
}

bool is_noise(std::string_view message) {
  return message.ends_with("No code generated.") || message == "compilation terminated" ||
         message.find("is not yet complete") != std::string_view::npos;
}

}  // namespace

void read_log(std::string_view log, std::string_view file, Diagnostics& diagnostics) {
  while (!log.empty()) {
    std::string_view text = log.substr(0, log.find('\n'));
    log.remove_prefix(std::min(text.size() + 1, log.size()));
    // An indented line continues the last message. It names the functions of a link error.
    if (text.starts_with("    ") && !diagnostics.empty()) {
      diagnostics.back().message += text.substr(3);
      continue;
    }
    Diagnostic diagnostic{.file = std::string(file)};
    if (remove_prefix(text, "WARNING: ")) {
      diagnostic.severity = Diagnostic::Severity::warning;
    } else if (text.starts_with("Warning, (version")) {
      diagnostic.severity = Diagnostic::Severity::warning;
      remove_prefix(text, "Warning, ");
    } else if (!remove_prefix(text, "ERROR: ") && !remove_prefix(text, "INTERNAL ERROR: ")) {
      continue;
    }
    take_position(text, diagnostic);
    remove_prefix(text, "'' :  ");
    remove_prefix(text, "'' : ");
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    if (is_noise(text)) continue;
    diagnostic.message = text;
    if (text == "memory exhausted") {
      diagnostic.message = "the source nests too deeply";
      diagnostic.kind = ir::Error::Kind::over_limit;
    }
    if (text.ends_with(limit_suffix)) {
      text.remove_suffix(limit_suffix.size());
      diagnostic.message = "the source has " + std::string(text);
      diagnostic.kind = ir::Error::Kind::over_limit;
    }
    const bool ends_input = diagnostic.kind == ir::Error::Kind::over_limit;
    diagnostics.push_back(std::move(diagnostic));
    if (ends_input || (text.starts_with("'#include'") && diagnostics.back().is_error()))
      return;  // The remaining messages are consequences of this one.
  }
}

}  // namespace genslc::frontend
