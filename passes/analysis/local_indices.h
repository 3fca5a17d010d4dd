#pragma once

#include <vector>

#include "ir/shader.h"

namespace genslc::passes {

// For each local, whether unrolling could make all its indices constant. That is so if they depend
// only on the counters of loops whose tests also depend only on counters.
std::vector<bool> find_counted_locals(const ir::Shader& shader);

}  // namespace genslc::passes
