#pragma once

#include <functional>

namespace genslc::tools {

// Calls `work` for each index below `count`, on up to `threads` threads with large stacks. What
// `work` returns is then called in the order of the indices, one at a time, so that output does not
// depend on the number of threads. The first exception stops the rest and is passed on.
void run_in_order(size_t count, unsigned threads,
                  const std::function<std::function<void()>(size_t)>& work);

}  // namespace genslc::tools
