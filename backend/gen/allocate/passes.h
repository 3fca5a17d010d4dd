// The machine passes of register allocation.

#pragma once

#include "backend/gen/mir/pass.h"

namespace genslc::backend {

// Gives both sides of a phi copy one register wherever no lane needs both values at once, and
// removes the copy.
MachinePass coalesce;

// Computes cheap values again, where they would otherwise wait for their next use while the
// pressure is over the attempt's limit.
MachinePass rematerialise;

// Moves values to scratch memory until, with scalars packed, the pressure is within the attempt's
// limit, or is as low as single instructions allow.
MachinePass spill;

// Gives each virtual register its location, splits sends, and adds the copies that payloads need.
// If the registers do not fit, it returns false and leaves a program that is of no further use.
MachinePass assign_registers;

}  // namespace genslc::backend
