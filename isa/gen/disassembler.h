// Assembly text in the syntax of Intel's iga64, which assembles it back to the same bytes.
#pragma once

#include <string>

#include "isa/gen/assembler.h"

namespace genslc::gen {

// A line for each instruction, with a label at each jump target.
std::string disassemble(const Listing& listing);

// One line, without a newline. The label of instruction n is Ln.
std::string to_string(const Instruction& instruction, isa::Encoding syntax = isa::Encoding::gen8);

}  // namespace genslc::gen
