#include "frontend/glsl/refusals.h"

#include <fmt/core.h>

#include <algorithm>

namespace genslc::frontend {
namespace {

// An error if the source requires the extension, and a warning if it only enables it.
constexpr std::string_view unknown_extension = "'#extension' : extension not supported: ";

// Before GLSL 4.00, `subroutine` is an ordinary name unless the extension is enabled.
bool stops_at_subroutine(const ShaderObject& object, const Diagnostic& error) {
  const SourceText& text = object.text();
  return error.file == object.name() &&
         std::ranges::count(text.tokens_on_line(error.line), "subroutine") != 0 &&
         (object.version().number >= 400 || text.extension_line("GL_ARB_shader_subroutine") != 0);
}

}  // namespace

bool gets_further(const Diagnostics& newer, const Diagnostics& older) {
  const Diagnostic& now = *std::ranges::find_if(newer, &Diagnostic::is_error);
  const Diagnostic& before = *std::ranges::find_if(older, &Diagnostic::is_error);
  if (now.file != before.file || before.message.starts_with("Linking") ||
      before.message.starts_with(unknown_extension))
    return false;
  const bool has_gained_function =
      before.message.ends_with("no matching overloaded function found") &&
      now.message != before.message;
  return now.line > before.line || (now.line == before.line && has_gained_function);
}

void name_missing_features(std::span<const ShaderObject> objects, Diagnostics& diagnostics) {
  const auto error = std::ranges::find_if(diagnostics, &Diagnostic::is_error);
  for (const ShaderObject& object : objects) {
    if (!stops_at_subroutine(object, *error)) continue;
    *error = Diagnostic::of(ir::Error::unsupported("subroutines"), error->file, error->line);
    diagnostics.erase(error + 1, diagnostics.end());
    return;
  }
  if (error->message.starts_with(unknown_extension)) {
    error->kind = ir::Error::Kind::unsupported;
    const auto follows_from_it = [](const Diagnostic& later) {
      return !later.message.starts_with(unknown_extension);
    };
    diagnostics.erase(std::remove_if(error, diagnostics.end(), follows_from_it), diagnostics.end());
    return;
  }
  // We cannot know which names an unknown extension adds, so the error may have another cause. It
  // is kept, and the extension is added to it.
  std::string missing;
  for (const Diagnostic& warning : std::span(diagnostics.begin(), error)) {
    if (!warning.message.starts_with(unknown_extension)) continue;
    missing +=
        fmt::format("{}not supported: {}, which line {} enables", missing.empty() ? "" : "; ",
                    warning.message.substr(unknown_extension.size()), warning.line);
  }
  if (missing.empty()) return;
  const bool says_nothing = error->message.starts_with("syntax error");
  error->message = says_nothing ? missing + " and this line may need"
                                : fmt::format("{}; {}", error->message, missing);
}

}  // namespace genslc::frontend
