#pragma once

#include <functional>

namespace genslc::frontend {

// Runs `work` on a stack of 256 MiB, which glslang needs for long expressions, and rethrows its
// exceptions. It runs on the caller's thread. Unless that is already on such a stack, the call
// waits while large_stack_limit() stacks are in use.
void with_large_stack(const std::function<void()>& work);

// Returns how many large stacks fit under the process's limits on memory, allowing the same amount
// of heap for each. The result is at least 1.
size_t large_stack_limit();

}  // namespace genslc::frontend
