// Binary sync objects. A batch runs to its end within its submission, so an object is either
// signalled or has had nothing submitted yet. Mesa builds timelines out of these.
#include <sys/eventfd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <span>

#include "integrations/mock-gpu/node/driver.h"

namespace mock {
namespace {

struct SyncObjects {
  std::mutex mutex;
  std::condition_variable changed;
  std::set<uint32_t> unsignalled;
};

// Never destroyed: drivers still wait while the process exits.
SyncObjects& objects() {
  static SyncObjects& instance = *new SyncObjects;
  return instance;
}

int set_signalled(std::span<const uint32_t> handles, bool is_signalled) {
  SyncObjects& all = objects();
  const std::lock_guard lock(all.mutex);
  for (const uint32_t handle : handles) {
    all.unsignalled.erase(handle);
    if (!is_signalled) all.unsignalled.insert(handle);
  }
  all.changed.notify_all();
  return 0;
}

std::span<const uint32_t> handles_of(const auto& request) {
  return {user_pointer<const uint32_t>(request.handles), request.count_handles};
}

}  // namespace

int create_sync_object(drm_syncobj_create& request) {
  request.handle = new_name();
  return set_signalled({&request.handle, 1}, request.flags & DRM_SYNCOBJ_CREATE_SIGNALED);
}

int destroy_sync_object(drm_syncobj_destroy& request) {
  return set_signalled({&request.handle, 1}, true);
}

int set_sync_objects(drm_syncobj_array& request, bool is_signalled) {
  return set_signalled(handles_of(request), is_signalled);
}

// A descriptor that always polls as ready stands for a signalled fence.
int export_sync_object(drm_syncobj_handle& request) {
  request.fd = eventfd(1, EFD_CLOEXEC);
  return request.fd < 0 ? errno : 0;
}

int import_sync_object(drm_syncobj_handle& request) {
  if (!(request.flags & DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE))
    request.handle = new_name();
  return set_signalled({&request.handle, 1}, true);
}

int wait_for_sync_objects(drm_syncobj_wait& request) {
  SyncObjects& all = objects();
  const std::span handles = handles_of(request);
  const auto is_signalled = [&](uint32_t handle) { return !all.unsignalled.contains(handle); };
  const auto is_over = [&] {
    request.first_signaled = std::ranges::find_if(handles, is_signalled) - handles.begin();
    return request.flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL
               ? std::ranges::all_of(handles, is_signalled)
               : request.first_signaled < handles.size();
  };
  std::unique_lock lock(all.mutex);
  if (is_over()) return 0;
  if (!(request.flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT)) return EINVAL;
  const std::chrono::steady_clock::time_point deadline{
      std::chrono::nanoseconds(request.timeout_nsec)};
  return all.changed.wait_until(lock, deadline, is_over) ? 0 : ETIME;
}

void signal_fences(const drm_i915_gem_execbuffer2& request) {
  if (!(request.flags & I915_EXEC_FENCE_ARRAY)) return;
  for (const drm_i915_gem_exec_fence& fence : std::span(
           user_pointer<drm_i915_gem_exec_fence>(request.cliprects_ptr), request.num_cliprects))
    if (fence.flags & I915_EXEC_FENCE_SIGNAL) set_signalled({&fence.handle, 1}, true);
}

}  // namespace mock
