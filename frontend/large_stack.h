#pragma once

#include <functional>

namespace genslc::frontend {

// Runs the work on a stack of 256 MiB, which glslang needs for long expressions, and passes on what
// it throws. Work that is already on such a stack stays on its thread. Other work waits while
// `large_stack_limit` stacks are in use.
void with_large_stack(const std::function<void()>& work);

// How many large stacks fit under the process's limits on memory, with as much again for the heap.
// It is at least 1.
size_t large_stack_limit();

}  // namespace genslc::frontend
