#include "frontend/large_stack.h"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <condition_variable>
#include <future>

namespace genslc::frontend {
namespace {

constexpr size_t stack_bytes = size_t{256} << 20;
thread_local bool is_on_large_stack = false;

// Reserves one of the available stacks for its lifetime, like a counting semaphore.
class Reservation {
 public:
  Reservation() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [] { return in_use_ == 0 || in_use_ < large_stack_limit(); });
    ++in_use_;
  }
  Reservation(const Reservation&) = delete;
  ~Reservation() {
    const std::lock_guard lock(mutex_);
    --in_use_;
    returned_.notify_one();
  }

 private:
  static inline std::mutex mutex_;
  static inline std::condition_variable returned_;
  static inline size_t in_use_ = 0;
};

void* run_task(void* task) {
  is_on_large_stack = true;
  (*static_cast<std::packaged_task<void()>*>(task))();
  return nullptr;
}

}  // namespace

size_t large_stack_limit() {
  rlimit address_space{}, data{};
  getrlimit(RLIMIT_AS, &address_space);
  getrlimit(RLIMIT_DATA, &data);
  // One share is left for the rest of the process.
  return std::max<rlim_t>(std::min(address_space.rlim_cur, data.rlim_cur) / (2 * stack_bytes), 2) -
         1;
}

void with_large_stack(const std::function<void()>& work) {
  if (is_on_large_stack) return work();
  const Reservation reservation;
  std::packaged_task<void()> task(std::cref(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  const int failure = pthread_create(&thread, &attributes, run_task, &task);
  pthread_attr_destroy(&attributes);
  if (failure != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
  task.get_future().get();
}

}  // namespace genslc::frontend
