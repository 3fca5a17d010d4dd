#include "tools/common/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

#include "frontend/large_stack.h"

namespace genslc::tools {

void run_in_order(size_t count, unsigned threads,
                  const std::function<std::function<void()>(size_t)>& work) {
  std::atomic<size_t> next_to_start = 0;
  std::mutex mutex;
  std::vector<std::function<void()>> reports(count);
  size_t next_to_report = 0;

  const auto worker = [&] {
    try {
      for (size_t index = next_to_start++; index < count; index = next_to_start++) {
        std::function<void()> report = work(index);
        const std::lock_guard lock(mutex);
        reports[index] = std::move(report);
        while (next_to_report < count && reports[next_to_report]) {
          std::exchange(reports[next_to_report++], nullptr)();
        }
      }
    } catch (...) {
      next_to_start = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  const size_t workers = std::min<size_t>({threads, count, frontend::large_stack_limit()});
  for (size_t i = 1; i < workers; ++i) {
    others.push_back(std::async(std::launch::async, frontend::with_large_stack, worker));
  }
  frontend::with_large_stack(worker);
  for (std::future<void>& other : others) other.get();
}

}  // namespace genslc::tools
