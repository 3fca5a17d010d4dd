#include "frontend/link/findings.h"

#include <fmt/core.h>

#include "frontend/glsl/compiler.h"
#include "frontend/glsl/scanner.h"

namespace genslc::frontend::link {
namespace {

using Severity = Diagnostic::Severity;

// Each finding costs a run of the preprocessor.
constexpr unsigned most_findings = 16;

// Returns the place of a block's member. The scanner must have just read the block's name.
Diagnostic find_member(Scanner& scanner, std::string_view member) {
  Diagnostic block = scanner.place();
  if (member.empty() || scanner.next() != "{") return block;
  for (std::string_view token = scanner.next(); !token.empty() && scanner.depth() > 0;
       token = scanner.next()) {
    if (token == member) return scanner.place();
  }
  return block;
}

}  // namespace

Diagnostic Findings::locate(const NameInUnit& at) const {
  const Unit& unit = at.unit;
  std::optional<Diagnostic> use, main_function;
  for (const Source& source : unit.sources) {
    Diagnostics repeated;
    const std::string text =
        preprocess_glsl(source, options_, repeated, unit.stage).value_or(source.text);
    Scanner scanner(text, source.name, unit.version);
    for (std::string_view token = scanner.next(); !token.empty(); token = scanner.next()) {
      if (token == at.name && scanner.depth() == 0) return find_member(scanner, at.member);
      if (!use && (token == at.name || token == at.member)) use = scanner.place();
      if (!main_function && token == "main") main_function = scanner.place();
    }
  }
  return use.value_or(main_function.value_or(Diagnostic{.file = unit.sources.front().name}));
}

std::string Findings::place(const NameInUnit& at) const {
  return is_full(Severity::error) ? "" : locate(at).place();
}

// The first error is reported however many warnings came before it.
bool Findings::is_full(Severity severity) const {
  return count_ >= most_findings && (has_errors_ || severity != Severity::error);
}

void Findings::add(Severity severity, const NameInUnit& at, const std::string& message) {
  if (is_full(severity)) return;
  Diagnostic diagnostic = locate(at);
  diagnostic.severity = severity;
  diagnostic.message = severity == Severity::error ? "cannot link: " + message : message;
  diagnostics_.push_back(std::move(diagnostic));
  ++count_;
  has_errors_ |= severity == Severity::error;
}

void Findings::add(Severity severity, NameInUnit here, NameInUnit there,
                   const Difference& difference) {
  if (is_full(severity)) return;
  const std::string_view path = difference.member;
  if (!path.empty()) here.member = there.member = path.substr(0, path.find('.'));
  add(severity, here,
      fmt::format("'{}{}{}' has {} here, but {}{} at {}", here.name, path.empty() ? "" : ".", path,
                  difference.here,
                  here.name == there.name ? "" : fmt::format("'{}' has ", there.name),
                  difference.there, place(there)));
}

void Findings::error(const NameInUnit& at, const std::string& message) {
  add(Severity::error, at, message);
}

void Findings::warning(const NameInUnit& at, const std::string& message) {
  add(Severity::warning, at, message);
}

void Findings::error(const NameInUnit& here, const NameInUnit& there,
                     const Difference& difference) {
  add(Severity::error, here, there, difference);
}

void Findings::warning(const NameInUnit& here, const NameInUnit& there,
                       const Difference& difference) {
  add(Severity::warning, here, there, difference);
}

}  // namespace genslc::frontend::link
