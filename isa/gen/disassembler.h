// Assembly text in the syntax of Intel's iga64, which assembles it back to the same bytes. For what
// that lacks: `m3` is a message register, `m1=r0...` an implied move, and in Align16 `.xz` is a
// write mask and `<4>.xyzw` a vertical stride and a swizzle. Labels are always those of rule F4.
#pragma once

#include <string>

#include "isa/gen/assembler.h"

namespace genslc::gen {

// A line for each instruction, with a label at each jump target.
std::string disassemble(const Listing& listing);

// One line, without a newline. The label of instruction n is Ln.
std::string to_string(const Instruction& instruction,
                      isa::InstructionFormat syntax = isa::InstructionFormat::gen8);

}  // namespace genslc::gen
