#pragma once

#include <optional>

#include "isa/i915/instruction.h"

namespace genslc::backend::i915 {

// If a move copies channels of a sample to the colour output, this makes the texture instruction
// write the output directly, and later instructions overwrite the other channels. That saves the
// move, but may cost a phase. Returns nothing if there is no such move.
std::optional<genslc::i915::Program> sample_into_color(const genslc::i915::Program& program);

}  // namespace genslc::backend::i915
