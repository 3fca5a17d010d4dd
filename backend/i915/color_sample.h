#pragma once

#include <optional>

#include "isa/i915/instruction.h"

namespace genslc::backend::i915 {

// Where a move takes channels of a sample to the colour, samples straight into the colour and lets
// the other instructions overwrite the rest. That saves the move, and may cost a phase.
std::optional<genslc::i915::Program> sample_into_color(const genslc::i915::Program& program);

}  // namespace genslc::backend::i915
