#pragma once

#include "backend/gen/program.h"
#include "isa/target.h"

namespace genslc::backend {

// Gives each message its message registers, and has its payload written there. Where `math` is a
// message, it becomes one.
void seat_messages(Program& program, const isa::Target& target);

}  // namespace genslc::backend
