// The reference side of the check, which runs the unoptimised IR on the interpreter.

#pragma once

#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

// The label of a result that only the reference has: the number of instructions run. If noise
// changes it, then noise has changed a branch.
inline constexpr const char* work_done = "the work done";

struct Interpretation {
  Outcome outcome;
  uint64_t footprint = 0;  // A hash of the buffer offsets that the run wrote.
  bool missed_neighbour = false;
  bool has_race = false;  // Races are detected only in the run without noise.
  // The stages that use an unwritten value in a way that the simulator traps on.
  StageSet use_undefined;
};

struct Subgroups {
  unsigned simd = 8;  // The subgroup size in fragment and compute stages.
  // Set for 8-patch dispatch, where no two invocations of a patch share a subgroup.
  bool span_patches = false;
  // The requested size. A narrower fragment kernel reports it, and leaves the extra invocations
  // inactive.
  unsigned asked = 0;
};

// Interprets the shaders as they were imported. Noise seed 0 gives the plain run, and each other
// seed gives another way in which a correct implementation might run them. Returns nothing if the
// inputs make the shaders run too long or index outside an array.
std::optional<Interpretation> run_reference(std::span<const ir::Shader> shaders, Trial trial,
                                            Subgroups subgroups, unsigned noise);

}  // namespace genslc::tools
