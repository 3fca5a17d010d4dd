#pragma once

#include <vector>

#include "ir/shader.h"

namespace genslc::passes {

// The live range of a local, with both ends included. Outside it, nothing in the local will be
// read.
struct LocalLifetime {
  uint32_t local;
  ir::Value first;
  ir::Value last;
  ir::Location location;  // Where it is first accessed.
};

// Covers the locals that have live accesses, sorted by the start of their live ranges.
std::vector<LocalLifetime> find_local_lifetimes(const ir::Shader& shader);

}  // namespace genslc::passes
