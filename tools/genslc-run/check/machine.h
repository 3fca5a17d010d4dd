#pragma once

#include "driver/object.h"
#include "tools/genslc-run/check/outcome.h"

namespace genslc::tools {

// One kernel for each stage of an object.
using Kernels = std::vector<std::shared_ptr<sim::Kernel>>;

// Runs the object's machine code on the simulator. `shaders` are used only to decide which results
// to record. Throws sim::Trap, except for the use of an undefined value in one of the `excused`
// stages.
Outcome run_machine(const driver::Object& object, const Kernels& kernels,
                    std::span<const ir::Shader> shaders, Trial trial, const sim::Options& options,
                    StageSet excused);

}  // namespace genslc::tools
