#pragma once

#include "sim/shader.h"

namespace genslc::sim {

// Runs a compute shader's groups one after another. The threads of a group take turns, each running
// as far ahead as its barriers allow. Throws Trap.
void dispatch(const Shader& shader, std::array<uint32_t, 3> groups, const Options& options = {});

}  // namespace genslc::sim
