// The machine IR as text, which docs/machine-ir.md describes.

#pragma once

#include <string>
#include <string_view>

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// Source lines are printed as comments.
std::string print(const Program& program);

// Reads what print() writes. Throws an ir::Error with the line of the text.
Program parse_program(const isa::Target& target, std::string_view text);

}  // namespace genslc::backend
