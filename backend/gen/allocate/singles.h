// The values that are in no group, and so can go in any registers.

#pragma once

#include "backend/gen/allocate/groups.h"

namespace genslc::backend {

struct Singles {
  // One value, or several scalars that share a register. `reg` is then the first of them.
  struct Single {
    LiveRange range;
    Reg reg;
  };
  // A scalar that lives in the register of an earlier one.
  struct PackedScalar {
    Reg reg;
    Reg first;
    unsigned dword;
  };

  std::vector<Single> to_assign;  // In the order that they start.
  std::vector<PackedScalar> packed;
};

Singles find_singles(const Program& program, const PerReg<LiveRange>& live_ranges,
                     const std::vector<Group>& groups, Scalars scalars);

}  // namespace genslc::backend
