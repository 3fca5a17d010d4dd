#include "frontend/glsl/refusals.h"

#include <fmt/core.h>

#include <algorithm>

namespace genslc::frontend {
namespace {

// An error if the source requires the extension, and a warning if it only enables it.
constexpr std::string_view unknown_extension = "'#extension' : extension not supported: ";

// Before GLSL 4.00 the word is an ordinary name, unless the extension is on.
bool stops_at_subroutine(const ShaderObject& object, const Diagnostic& error) {
  const SourceText& text = object.text();
  return error.file == object.name() &&
         std::ranges::count(text.tokens_on_line(error.line), "subroutine") != 0 &&
         (object.version().number >= 400 || text.extension_line("GL_ARB_shader_subroutine") != 0);
}

// glslang 12 does not fold these, although GLSL allows them in constant expressions.
constexpr std::string_view unfolded_functions[] = {
    "bitCount", "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "findLSB", "findMSB",
    "fma",      "ldexp",           "packDouble2x32", "unpackDouble2x32"};

std::string_view unfolded_function_at(const ShaderObject& object, const Diagnostic& error) {
  if (error.file != object.name() || error.message.find("constant") == std::string::npos) return {};
  const std::vector<std::string_view> tokens = object.text().tokens_on_line(error.line);
  const auto found = std::ranges::find_first_of(tokens, unfolded_functions);
  return found != tokens.end() ? *found : "";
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
    if (const std::string_view function = unfolded_function_at(object, *error); !function.empty()) {
      error->message += fmt::format("; not supported: {} in a constant expression", function);
      return;
    }
    if (!stops_at_subroutine(object, *error)) continue;
    *error = Diagnostic::of(ir::Error::unsupported("subroutines"), error->file, error->line);
    diagnostics.erase(error + 1, diagnostics.end());
    return;
  }
  if (error->message.starts_with(unknown_extension)) {
    error->kind = ir::Error::Kind::unsupported;
    return;
  }
  // Nothing says which names an unknown extension adds, so the error may be the source's own.
  for (const Diagnostic& warning : std::span(diagnostics.begin(), error)) {
    if (!warning.message.starts_with(unknown_extension)) continue;
    error->message += fmt::format("; not supported: {}, which line {} enables",
                                  warning.message.substr(unknown_extension.size()), warning.line);
  }
}

}  // namespace genslc::frontend
