// The planes of attributes, on a target where a kernel computes them.
#pragma once

#include "sim/fragment_thread.h"

namespace genslc::sim {

// Gives a triangle its planes. `provoking` indexes `corners`. Throws Trap.
void run_setup_thread(const Shader& shader, std::array<const Vertex*, 3> corners,
                      unsigned provoking, Primitive& triangle, const Options& options = {});

// Returns what a setup kernel should write for a primitive, with the constant terms taken at
// `origin`.
Vertex planes_of(const Primitive& primitive, const gen::FragmentState& state,
                 std::array<double, 2> origin);

}  // namespace genslc::sim
