// What both ways of running a shader are given, and what they give back.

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
  uint32_t window = 250;  // Its side, for a script that asks for no size.
};

// Thrown to end a run early.
struct Verdict {
  enum class Kind : uint8_t { pass, fail, skip };

  Kind kind = Kind::pass;
  std::string reason;
  // Of a check: the share of the kernels' instructions that ran in trials which proved something.
  std::optional<double> executed;
  size_t agreed = 0;  // Values, in those trials.

  static Verdict fail(std::string why) { return {Kind::fail, std::move(why)}; }
  static Verdict skip(std::string why) { return {Kind::skip, std::move(why)}; }
};

// The first error. It is a skip only if the compiler refused a feature by name, or the shader is
// too big for an i915.
Verdict verdict_of(const driver::Diagnostics& diagnostics);

}  // namespace genslc::tools
