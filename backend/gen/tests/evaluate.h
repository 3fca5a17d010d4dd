#pragma once

#include "backend/gen/mir/program.h"

namespace genslc::backend {

// Runs what random_program() makes, after any pass before the one that aims the jumps, and returns
// the dwords that its stores sent. A lookup returns a hash of its payload, and whatever has not
// been written holds noise.
std::vector<uint32_t> stores_of(const Program& program);

}  // namespace genslc::backend
