#pragma once

#include "tools/genslc/command_line.h"

namespace genslc::tools {

struct CompiledPipeline {
  std::vector<std::string> inputs;
  driver::Object object;
};

std::string format_statistics(std::span<const CompiledPipeline> pipelines, StatisticsFormat format);

}  // namespace genslc::tools
