// The settings and the result that running a script and checking a shader have in common.

#pragma once

#include <string>

#include "driver/compiler.h"
#include "sim/shader.h"

namespace genslc::tools {

struct RunSettings {
  driver::Options compiler;
  sim::Options simulator;
  std::string image_path;  // Where to save what a script drew, if anywhere.
  uint64_t seed = 1;
  uint32_t window = 250;  // The window's width and height, for a script that gives no size.
};

// The result of a run. It is also thrown, to end a run early.
struct Verdict {
  enum class Kind : uint8_t { pass, fail, skip };

  Kind kind = Kind::pass;
  std::string reason;
  // For a check, the fraction of the kernels' instructions that ran in trials which proved
  // something.
  std::optional<double> executed;
  size_t agreed = 0;  // How many values agreed in those trials.

  static Verdict fail(std::string why) { return {Kind::fail, std::move(why)}; }
  static Verdict skip(std::string why) { return {Kind::skip, std::move(why)}; }
};

// Turns the first error into a verdict. It is a skip if the compiler refused a feature as
// unsupported or the shader is too big for i915, and otherwise a failure.
Verdict verdict_of(const driver::Diagnostics& diagnostics);

}  // namespace genslc::tools
