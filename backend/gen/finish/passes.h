// The machine passes that follow register allocation, in the order that they must run.

#pragma once

#include "backend/gen/mir/pass.h"

namespace genslc::backend {

// Replaces each virtual register by its location, and drops the instructions that have no code.
MachinePass use_physical_registers;

// Joins two one-register moves into neighbouring registers into one move, where one region or one
// immediate can give both sources.
MachinePass pair_moves;

// Splits each instruction that the target can run only as two of half its width.
MachinePass split_wide_instructions;

// Writes the rounding and denormal modes to cr0, for a shader with float controls.
MachinePass set_float_modes;

// Works around the errata that need a change to an instruction, or an instruction of their own.
MachinePass avoid_errata;

// Gives each branch its targets, and drops the markers of loops. Only add_scoreboard_waits() may
// move instructions after this.
MachinePass aim_jumps;

// For a target with a software scoreboard: says in each instruction what it must wait for, and adds
// a `sync.nop` for each wait that does not fit.
MachinePass add_scoreboard_waits;

}  // namespace genslc::backend
