#pragma once

#include <vector>

#include "isa/gen/instruction.h"
#include "isa/gen/launch_state.h"

namespace genslc::backend {

gen::LaunchState setup_state(const isa::Target& target, const gen::FragmentState& fragment);

// Turns a triangle's vertices into the planes of the attributes that the fragment stage reads.
std::vector<gen::Instruction> setup_code(const isa::Target& target,
                                         const gen::FragmentState& fragment,
                                         const gen::LaunchState& state);

}  // namespace genslc::backend
