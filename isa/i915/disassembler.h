// Programs as text, in the syntax of intel_dump_decode.

#pragma once

#include <string>

#include "isa/i915/instruction.h"

namespace genslc::i915 {

std::string to_string(Register reg);
std::string to_string(const Instruction& instruction);
std::string disassemble(const Program& program);

}  // namespace genslc::i915
