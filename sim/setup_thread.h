// The planes of attributes, on a target where a kernel computes them.
#pragma once

#include "sim/fragment_thread.h"

namespace genslc::sim {

// Gives a triangle its planes. `provoking` indexes `corners`. Throws Trap.
void run_setup_thread(const Shader& shader, std::array<const Vertex*, 3> corners,
                      unsigned provoking, Primitive& triangle, const Options& options = {});

// What a setup kernel should write for any primitive, with the values at `origin`.
Vertex planes_of(const Primitive& primitive, const gen::FragmentState& state,
                 std::array<double, 2> origin);

}  // namespace genslc::sim
