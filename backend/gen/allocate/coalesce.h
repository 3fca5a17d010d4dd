#pragma once

#include "backend/gen/program.h"

namespace genslc::backend {

// Gives both sides of a merge copy one register wherever no channel needs both values at once, and
// removes the copy.
void coalesce_merges(Program& program);

}  // namespace genslc::backend
