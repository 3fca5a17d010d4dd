#pragma once

namespace genslc::isa {

// What one kernel costs. The counts follow shader-db's conventions, so that they compare with
// Mesa's.
struct Statistics {
  // This excludes the `nop` that an erratum requires after `pow` and `fdiv`.
  unsigned instructions = 0;
  unsigned sync_nops = 0;  // These are not counted in `instructions` either.
  unsigned sends = 0;      // This excludes spills and fills.
  unsigned loops = 0;
  unsigned spills = 0;
  unsigned fills = 0;
  unsigned code_bytes = 0;  // Padded to a multiple of 16.
  unsigned cycles = 0;      // For one thread running alone, with ten trips round each loop.

  // The cycles for which the thread keeps each unit busy. The largest bounds the throughput.
  struct UnitCycles {
    unsigned alu = 0;
    unsigned math = 0;
    unsigned sampler = 0;
    unsigned memory = 0;
    unsigned output = 0;  // URB and render target.
  } busy;
};

}  // namespace genslc::isa
