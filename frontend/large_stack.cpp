// The caller's own thread changes stacks, and stacks are used again. Starting a thread would take
// longer than compiling a small shader.

#include "frontend/large_stack.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <utility>

// They are null unless the program has AddressSanitizer, which must be told of a change of stack.
// Not every compiler has the header that declares them.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_start_switch_fiber(void** saved_frames,
                                                                              const void* bottom,
                                                                              size_t size);
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_finish_switch_fiber(
    void* saved_frames, const void** old_bottom, size_t* old_size);
}

namespace genslc::frontend {
namespace {

constexpr size_t stack_bytes = size_t{256} << 20, guard_bytes = 1 << 16;
constexpr size_t kept_bytes = 1 << 18;  // Of a stack's memory, while it is not in use.

// Holds one of the available stacks for its lifetime.
class Stack {
 public:
  Stack() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [] { return in_use_ == 0 || in_use_ < large_stack_limit(); });
    bottom_ = unused_ != nullptr ? std::exchange(unused_, next_after(unused_)) : map();
    ++in_use_;
  }
  Stack(const Stack&) = delete;
  ~Stack() {
    madvise(bottom_, stack_bytes - kept_bytes, MADV_DONTNEED);
    const std::lock_guard lock(mutex_);
    next_after(bottom_) = std::exchange(unused_, bottom_);
    --in_use_;
    returned_.notify_one();
  }

  stack_t extent() const { return {.ss_sp = bottom_, .ss_size = stack_bytes - sizeof(void*)}; }

 private:
  static void* map() {
    void* bottom = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (bottom == MAP_FAILED) throw std::bad_alloc();
    madvise(bottom, stack_bytes, MADV_NOHUGEPAGE);
    mprotect(bottom, guard_bytes, PROT_NONE);
    return bottom;
  }
  // The unused stacks form a list through their last words.
  static void*& next_after(void* bottom) {
    return static_cast<void**>(bottom)[stack_bytes / sizeof(void*) - 1];
  }

  static inline std::mutex mutex_;
  static inline std::condition_variable returned_;
  static inline size_t in_use_ = 0;
  static inline void* unused_ = nullptr;
  void* bottom_;
};

struct Call {
  const std::function<void()>& work;
  std::exception_ptr failure;
};
thread_local Call* current_call = nullptr;

void run_current_call() {
  const void* callers_bottom = nullptr;
  size_t callers_size = 0;
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(nullptr, &callers_bottom, &callers_size);
  try {
    current_call->work();
  } catch (...) {
    current_call->failure = std::current_exception();
  }
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(nullptr, callers_bottom, callers_size);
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
  if (current_call != nullptr) return work();
  const Stack stack;
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = stack.extent();
  callee.uc_link = &caller;
  makecontext(&callee, run_current_call, 0);

  Call call{work};
  current_call = &call;
  void* saved_frames = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&saved_frames, callee.uc_stack.ss_sp, callee.uc_stack.ss_size);
  swapcontext(&caller, &callee);
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(saved_frames, nullptr, nullptr);
  current_call = nullptr;
  if (call.failure) std::rethrow_exception(call.failure);
}

}  // namespace genslc::frontend
