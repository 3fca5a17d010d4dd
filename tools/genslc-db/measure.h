#pragma once

#include "tools/common/files.h"

namespace genslc::tools {

struct Measurement {
  std::optional<driver::Object> object;
  std::vector<uint64_t> microseconds;  // For each of the object's stages.

  // These two are set only if there is no object.
  std::string failure;
  std::vector<ir::Stage> stages;
};

// Compiles a file and measures the calling thread's CPU time, up to the bytes of the object file.
// Timing starts from what a driver would be given: the source of an OpenGL program, and SPIR-V for
// anything else.
Measurement measure(const ShaderFile& file, driver::Options options, unsigned repeat);

}  // namespace genslc::tools
