// Prints assembly text in the syntax of Intel's iga64, which assembles it back to the same bytes.
// The syntax is extended for what iga64 lacks: `m3` is a message register, and `m1=r0...` is an
// implied move. In Align16, `.xz` is a write mask, and `<4>.xyzw` is a vertical stride and a
// swizzle. On every target, labels follow rule F4 of docs/hardware-checks.md.
#pragma once

#include <string>
#include <string_view>

#include "isa/gen/assembler.h"

namespace genslc::gen {

// By the value of Type.
inline constexpr std::string_view type_names[] = {"ud", "d",  "uw", "w",  "ub", "b", "df",
                                                  "f",  "uq", "q",  "hf", "uv", "v", "vf"};

// A line for each instruction, with a label at each jump target.
std::string disassemble(const Listing& listing);

// One line, without a newline. The label of instruction n is Ln.
std::string to_string(const Instruction& instruction,
                      isa::InstructionFormat syntax = isa::InstructionFormat::gen8);

}  // namespace genslc::gen
