#pragma once

#include <string>
#include <vector>

#include "isa/target.h"

namespace genslc::tools {

struct BatchSettings {
  std::vector<std::string> paths;
  std::string target{isa::default_target().name};
  std::vector<std::string> flags;  // The -f options, each without its "-f".
  std::string image, trace;
  bool check = false;
  bool weak_memory = false;
  unsigned threads = 1;
  unsigned simd = 0;
  unsigned level = 1;
  unsigned registers = 0;
  uint64_t seed = 1;
  unsigned window = 250;
};

// Runs every shader, and prints a line for each and then the totals. Returns false if any failed.
// Throws ToolError.
bool run_batch(const BatchSettings& settings);

}  // namespace genslc::tools
