#pragma once

#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

// An outcome that no machine has. Noise that changes it shows that branches are affected.
inline constexpr const char* work_done = "the work done";

struct Interpretation {
  Outcome outcome;
  uint64_t footprint = 0;  // A digest of where in buffers it wrote.
  bool missed_neighbour = false;
  bool has_race = false;  // It is looked for only in the plain run.
  // Where something that was never written is used in a way that the simulator traps on.
  StageSet use_undefined;
};

struct Subgroups {
  unsigned simd = 8;          // Their size in fragment and compute stages.
  bool span_patches = false;  // Then no two invocations of a patch share one.
  unsigned asked = 0;  // A narrower fragment kernel reports this size, with idle invocations.
};

// Interprets the shaders as they were imported. Noise 0 is the plain run; each other number is
// another way in which a correct implementation might run them.
// Nothing comes back if the inputs make the shaders run too long or stray outside an array.
std::optional<Interpretation> run_reference(std::span<const ir::Shader> shaders, Trial trial,
                                            Subgroups subgroups, unsigned noise);

}  // namespace genslc::tools
