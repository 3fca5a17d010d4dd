#include "frontend/link/overlaps.h"

#include <fmt/core.h>

#include <map>

#include "frontend/glsl/compiler.h"
#include "frontend/glsl/scanner.h"
#include "frontend/glsl/text.h"

namespace genslc::frontend::link {
namespace {

bool is_overlap(const Diagnostic& diagnostic) {
  return diagnostic.message.starts_with("'location' : overlapping") ||
         diagnostic.message.starts_with("'location' : the aliases");
}

// Maps each "file:line" to the first name that is declared there, which may be a block's member.
void find_declarations(std::string_view text, std::string_view file, Version version,
                       std::map<std::string, std::string>& names) {
  Scanner scanner(text, file, version);
  std::string_view word;
  int parentheses = 0;
  for (std::string_view token = scanner.next(); !token.empty(); token = scanner.next()) {
    const bool ends_name = token == ";" || token == "," || token == "[" || token == "{";
    if (ends_name && !word.empty()) names.emplace(scanner.place().place(), word);
    parentheses += (token == "(") - (token == ")");
    word = parentheses == 0 && is_word_character(token.front()) ? token : "";
  }
}

}  // namespace

void name_overlapping_variables(SourceStage stage, std::span<const Source> sources,
                                const GlslOptions& options, std::span<Diagnostic> diagnostics) {
  if (std::ranges::none_of(diagnostics, is_overlap)) return;
  std::map<std::string, std::string> names;
  for (const Source& source : sources) {
    Diagnostics repeated;
    const Version version = options.forced_version.value_or(
        SourceText(source.text).version().value_or(Version{options.default_version}));
    if (const auto text = preprocess_glsl(source, options, repeated, stage))
      find_declarations(*text, source.name, version, names);
  }
  for (Diagnostic& diagnostic : diagnostics) {
    const auto found = names.find(diagnostic.place());
    if (is_overlap(diagnostic) && found != names.end())
      diagnostic.message += fmt::format(", in the declaration of '{}'", found->second);
  }
}

}  // namespace genslc::frontend::link
