#pragma once

#include <stdexcept>

namespace genslc::sim {

// Stops a simulation: the code broke a rule, used an undefined value, or needs something that the
// simulator lacks. Where an instruction is to blame, the text names it.
struct Trap : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace genslc::sim
