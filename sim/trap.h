#pragma once

#include <stdexcept>

namespace genslc::sim {

// Stops a simulation because the code broke a rule, used an undefined value, or needs something
// that the simulator lacks. If one instruction is the cause, the text names it.
struct Trap : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace genslc::sim
