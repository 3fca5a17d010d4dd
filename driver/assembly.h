// Kernels as text that Intel's iga64 assembles, and i915 programs as intel_dump_decode prints them.

#pragma once

#include "driver/object.h"

namespace genslc::driver {

// Its labels start with its symbol, so that the kernels of an object can share a file.
std::string kernel_assembly(const isa::Target& target, const backend::CompiledStage& stage,
                            const backend::Kernel& kernel);
std::string object_assembly(const Object& object);

// "46 instructions, 3 sends, ..."
std::string summary(const isa::Statistics& statistics);

}  // namespace genslc::driver
