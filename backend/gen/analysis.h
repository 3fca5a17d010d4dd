// What the back end can tell about its kernels beyond their statistics. It is gathered only on
// request, and never changes the code.

#pragma once

#include <string>
#include <vector>

#include "backend/gen/mir/register_use.h"
#include "ir/error.h"

namespace genslc::backend {

struct KernelAnalysis {
  struct Note {
    ir::Location location;
    uint16_t live_registers = 0;  // With uniform scalars packed.
  };

  std::vector<Note> notes;  // One for each instruction.
  RegisterPeak peak;
  RegisterPeak before_spilling;  // Empty unless the kernel spills.
};

// A SIMD width that the stage has on this hardware, but that was not built.
struct DroppedWidth {
  unsigned simd = 0;
  std::string reason;
  RegisterPeak peak;  // Empty unless registers were the reason.
};

struct StageAnalysis {
  std::vector<std::string> files;       // What the locations refer to.
  std::vector<KernelAnalysis> kernels;  // In the order of the stage's kernels.
  std::vector<DroppedWidth> dropped;
};

}  // namespace genslc::backend
