#pragma once

#include "backend/gen/mir/pass.h"
#include "backend/gen/plan/options.h"

namespace genslc::backend {

// The parts of the list of machine passes. `prepare` and `finish` run once for a kernel.
// fit_registers() runs those between them as often as it needs.
enum class Phase : uint8_t {
  prepare,
  reorder,
  rematerialise,
  spill,
  place_payloads,
  assign,
  finish
};

void run_phase(Phase phase, Program& program, const Options& options, const Attempt& attempt = {});

// Prints and validates the program, if the options ask for that.
void report_pass(std::string_view name, const Program& program, const Options& options);

}  // namespace genslc::backend
