// Prints compiled code as text. Gen kernels are in the syntax that Intel's iga64 assembles, and
// i915 programs are as intel_dump_decode prints them.

#pragma once

#include "driver/object.h"

namespace genslc::driver {

// Each label is prefixed with the kernel's symbol, so that all kernels of an object can be printed
// in one file.
std::string kernel_assembly(const isa::Target& target, const backend::CompiledStage& stage,
                            const backend::Kernel& kernel);
std::string object_assembly(const Object& object);

// Returns a line such as "46 instructions, 3 sends, ...".
std::string summary(const isa::Statistics& statistics);

}  // namespace genslc::driver
