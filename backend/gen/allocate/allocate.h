#pragma once

#include <optional>

#include "backend/gen/compile.h"
#include "backend/gen/program.h"

namespace genslc::backend {

// Instructions on real registers. Loops still begin with a marker, and jumps have no targets.
struct Allocation {
  struct Step {
    gen::Instruction hw;
    Role role = Role::ordinary;
    bool partial = false;
    KernelAnalysis::Note note;
  };

  std::vector<Step> steps;
  unsigned scratch_registers = 0;
  RegisterPeak peak;  // This and the notes are filled in only for an analysis.
};

// Schedules the program and gives it registers. Nothing if that needs a spill that is not allowed.
std::optional<Allocation> allocate(Program program, const Options& options, bool may_spill);

// The registers that the program needs without spilling, in the best order that is found.
RegisterPeak register_demand(Program program, const Options& options);

}  // namespace genslc::backend
