#pragma once

#include <functional>

namespace genslc::tools {

// Calls `work` for each index below `count`, on up to `threads` threads with large stacks. Each
// call returns a function. Those functions are called one at a time in the order of the indices, so
// that output does not depend on the number of threads. The first exception stops the remaining
// work and is rethrown.
void run_in_order(size_t count, unsigned threads,
                  const std::function<std::function<void()>(size_t)>& work);

}  // namespace genslc::tools
