// The machine passes that know which message does an access.

#pragma once

#include "backend/gen/mir/pass.h"

namespace genslc::backend {

// On a target with message registers: gives each send its own, and has its payload written there.
// Where `math` is a message, it becomes a send.
MachinePass assign_message_registers;

// Gives each send its descriptor. It runs after the allocator, which decides where to split a send.
MachinePass choose_messages;

// Moves an extended descriptor to a0 if the instruction has no room for it.
MachinePass load_extended_descriptors;

}  // namespace genslc::backend
