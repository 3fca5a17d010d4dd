#pragma once

#include <string>
#include <vector>

#include "driver/compiler.h"

namespace genslc::tools {

struct StatsSettings {
  std::vector<std::string> paths;
  std::string target{isa::default_target().name};
  std::vector<std::string> flags;  // The -f options, each without its "-f".
  std::string dump;
  unsigned threads = 1;
  unsigned repeat = 3;
  unsigned simd = 0;
  unsigned level = 1;
};

driver::Options options_of(const StatsSettings& settings);

// A shader that fails to compile gets a row that says why. Throws ToolError.
void print_stats(const StatsSettings& settings);

}  // namespace genslc::tools
