// The machine passes that decide the order of instructions. None moves one past a branch.

#pragma once

#include "backend/gen/mir/pass.h"

namespace genslc::backend {

// For a target without three-source instructions. A `mad` becomes a `mac` if its addend can be
// computed into the accumulator just before it, and otherwise a `mul` and an `add`.
MachinePass expand_multiply_adds;

// Hides latency, and nowhere raises the register pressure above the attempt's limit. With a limit
// of zero it keeps the order.
MachinePass schedule_for_latency;

// Looks for an order that needs fewer registers. It is a heuristic, so the old order may be better.
MachinePass schedule_for_pressure;

}  // namespace genslc::backend
