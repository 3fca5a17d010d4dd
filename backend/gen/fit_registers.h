#pragma once

#include <optional>

#include "backend/gen/mir/register_use.h"
#include "backend/gen/plan/options.h"

namespace genslc::backend {

// Schedules a prepared program and assigns its registers. Gives nothing if that needs a spill and
// `may_spill` is false.
std::optional<Program> fit_registers(const Program& program, const Options& options,
                                     bool may_spill);

// The registers that a prepared program needs without spilling, in the best order that is found.
RegisterPeak register_demand(const Program& program, const Options& options);

}  // namespace genslc::backend
