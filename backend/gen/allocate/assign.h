#pragma once

#include <optional>

#include "backend/gen/allocate/groups.h"

namespace genslc::backend {

// Each register's first byte in the register file, or nothing if they do not all fit.
std::optional<PerReg<uint16_t>> assign_registers(const Program& program,
                                                 const PerReg<Interval>& lifetimes,
                                                 const std::vector<Group>& groups, Scalars scalars,
                                                 const isa::Target& target);

}  // namespace genslc::backend
