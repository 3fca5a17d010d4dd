#pragma once

namespace genslc::tools {

// Sets up glibc's malloc for a process that compiles on so many threads, and then exits.
void tune_heap(unsigned threads);

}  // namespace genslc::tools
