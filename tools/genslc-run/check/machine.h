#pragma once

#include "driver/object.h"
#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

// A kernel for each stage of an object.
using Kernels = std::vector<std::shared_ptr<sim::Kernel>>;

// Runs the object's bytes on the simulator. `shaders` only say what to record. Throws sim::Trap,
// but not for an undefined value in one of the `excused` stages.
Outcome run_machine(const driver::Object& object, const Kernels& kernels,
                    std::span<const ir::Shader> shaders, Trial trial, const sim::Options& options,
                    StageSet excused);

}  // namespace genslc::tools
