#pragma once

#include <vector>

#include "ir/shader.h"

namespace genslc::passes {

// Outside these positions, both included, a local holds nothing that will be read.
struct LocalLifetime {
  uint32_t local;
  ir::Value first;
  ir::Value last;
  ir::Location location;  // Of its first access.
};

// Of the locals that have live accesses, by their first positions.
std::vector<LocalLifetime> find_local_lifetimes(const ir::Shader& shader);

}  // namespace genslc::passes
