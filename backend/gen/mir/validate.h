// Two checks that share no code with the passes. Each throws an internal ir::Error that quotes the
// instruction at fault.

#pragma once

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// Checks the nesting of branches, that each operand stays inside its virtual register, that a
// register is written before it is read, and that only the last send ends the thread.
void validate(const Program& program);

// For a program whose virtual registers have locations. Checks that no value is overwritten while
// it is still needed, and that payloads and responses are where their sends need them.
void check_allocation(const Program& program);

// Throws the error for the instruction at this position.
[[noreturn]] void fail_at(const Program& program, size_t position, std::string_view fault);

}  // namespace genslc::backend
