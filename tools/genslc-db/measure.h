#pragma once

#include "tools/common/files.h"

namespace genslc::tools {

struct Measurement {
  std::optional<driver::Object> object;
  std::vector<uint64_t> microseconds;  // For each of the object's stages.

  // If there is no object.
  std::string failure;
  std::vector<ir::Stage> stages;
};

// Times the way to an object file's bytes in the calling thread's CPU time: from the source of an
// OpenGL program, and otherwise from SPIR-V, as those are what a driver is given.
Measurement measure(const ShaderFile& file, driver::Options options, unsigned repeat);

}  // namespace genslc::tools
