#pragma once

#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

struct Interpretation {
  Outcome outcome;
  bool has_race = false;  // Looked for only in the plain run.
  bool missed_neighbour = false;
};

// Interprets the shaders as they were imported. Noise 0 is the plain run; each other number is
// another way in which a correct implementation might run them. `simd` is the subgroup size.
// Nothing comes back if the inputs make the shaders run too long or stray outside an array.
std::optional<Interpretation> run_reference(std::span<const ir::Shader> shaders, Trial trial,
                                            unsigned simd, unsigned noise);

}  // namespace genslc::tools
