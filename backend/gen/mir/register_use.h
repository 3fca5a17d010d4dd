// Register pressure in terms of the source, for reports.

#pragma once

#include <vector>

#include "ir/error.h"

namespace genslc::backend {

class Program;

// The most registers that are live at once, and the source lines whose values are in them.
struct RegisterPeak {
  struct Holder {
    ir::Location location;  // Unknown for what the thread starts with.
    unsigned bytes = 0;
  };

  unsigned registers = 0;
  ir::Location location;
  std::vector<Holder> holders;  // Largest first.
};

// Fills in Instr::live_registers, and returns the peak.
RegisterPeak note_register_use(Program& program);

}  // namespace genslc::backend
