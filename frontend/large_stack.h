#pragma once

#include <functional>

namespace genslc::frontend {

// Runs the work on a stack of 256 MiB, which glslang needs for long expressions, and passes on what
// it throws. Work that is already on such a stack stays on its thread.
void with_large_stack(const std::function<void()>& work);

}  // namespace genslc::frontend
