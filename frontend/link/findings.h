// Turns what the rules find into diagnostics.
//
// glslang keeps no line for a global declaration. So the line is looked for in the preprocessed
// source, and only once there is something to report.

#pragma once

#include "frontend/diagnostic.h"
#include "frontend/link/unit.h"

namespace genslc::frontend::link {

// A name in a unit: where it is declared, or failing that where it is first used.
struct Mention {
  const Unit& unit;
  std::string_view name;
  std::string_view member = {};  // Of a block.
};

// How two declarations differ, as what each has: "type vec3", "no binding".
struct Difference {
  std::string here, there;
  std::string member = {};  // The path to it, such as "light.color". Empty for the whole.
};

class Findings {
 public:
  Findings(const GlslOptions& options, Diagnostics& diagnostics)
      : options_(options), diagnostics_(diagnostics) {}

  void error(const Mention& at, const std::string& message);
  void warning(const Mention& at, const std::string& message);
  // "'x' has type vec3 here, but type vec4 at a.vert:3"
  void error(const Mention& here, const Mention& there, const Difference& difference);
  void warning(const Mention& here, const Mention& there, const Difference& difference);

  // "file:line"
  std::string place(const Mention& mention) const;
  bool has_errors() const { return has_errors_; }

 private:
  Diagnostic locate(const Mention& mention) const;
  void add(Diagnostic::Severity severity, const Mention& at, const std::string& message);
  void add(Diagnostic::Severity severity, Mention here, Mention there,
           const Difference& difference);
  bool is_full(Diagnostic::Severity severity) const;

  const GlslOptions& options_;
  Diagnostics& diagnostics_;
  unsigned count_ = 0;
  bool has_errors_ = false;
};

}  // namespace genslc::frontend::link
