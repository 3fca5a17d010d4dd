#include "frontend/large_stack.h"

#include <pthread.h>

#include <future>
#include <system_error>

namespace genslc::frontend {
namespace {

constexpr size_t stack_bytes = size_t{256} << 20;
thread_local bool is_on_large_stack = false;

void* run_task(void* task) {
  is_on_large_stack = true;
  (*static_cast<std::packaged_task<void()>*>(task))();
  return nullptr;
}

}  // namespace

void with_large_stack(const std::function<void()>& work) {
  if (is_on_large_stack) return work();
  std::packaged_task<void()> task(std::cref(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  const int failure = pthread_create(&thread, &attributes, run_task, &task);
  pthread_attr_destroy(&attributes);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "starting a thread");
  pthread_join(thread, nullptr);
  task.get_future().get();
}

}  // namespace genslc::frontend
