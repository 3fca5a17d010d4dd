// Turns the violations that the link rules find into diagnostics.
//
// glslang keeps no line for a global declaration. The line is therefore found by searching the
// preprocessed source, which is done only when there is something to report.

#pragma once

#include "frontend/diagnostic.h"
#include "frontend/link/unit.h"

namespace genslc::frontend::link {

// A name in a unit. It stands for the place where the name is declared, or failing that where it is
// first used.
struct NameInUnit {
  const Unit& unit;
  std::string_view name;
  std::string_view member = {};  // Set to point at a member of a block.
};

// How two declarations differ, as a description of each, such as "type vec3" or "no binding".
struct Difference {
  std::string here, there;
  // The path of the member that differs, such as "light.color". Empty for the whole variable.
  std::string member = {};
};

class Findings {
 public:
  Findings(const GlslOptions& options, Diagnostics& diagnostics)
      : options_(options), diagnostics_(diagnostics) {}

  void error(const NameInUnit& at, const std::string& message);
  void warning(const NameInUnit& at, const std::string& message);
  // These give messages such as "'x' has type vec3 here, but type vec4 at a.vert:3".
  void error(const NameInUnit& here, const NameInUnit& there, const Difference& difference);
  void warning(const NameInUnit& here, const NameInUnit& there, const Difference& difference);

  // "file:line"
  std::string place(const NameInUnit& at) const;
  bool has_errors() const { return has_errors_; }

 private:
  Diagnostic locate(const NameInUnit& at) const;
  void add(Diagnostic::Severity severity, const NameInUnit& at, const std::string& message);
  void add(Diagnostic::Severity severity, NameInUnit here, NameInUnit there,
           const Difference& difference);
  bool is_full(Diagnostic::Severity severity) const;

  const GlslOptions& options_;
  Diagnostics& diagnostics_;
  unsigned count_ = 0;
  bool has_errors_ = false;
};

}  // namespace genslc::frontend::link
