// The kernel side of the mock. Functions that return int give zero or an errno value.
#pragma once

#include <i915_drm.h>

#include <cstdint>
#include <mutex>
#include <optional>

#include "integrations/mock-gpu/gpu.h"

namespace mock {

// It is held while an ioctl runs, and guards the buffers and the contexts.
std::mutex& kernel_mutex();

int handle_ioctl(unsigned long request, void* argument);

int get_parameter(drm_i915_getparam& request);
int query(drm_i915_query& request);

// A number that no context, address space or sync object has had.
uint32_t new_name();

int create_context(drm_i915_gem_context_create_ext& request);
int set_context_parameter(drm_i915_gem_context_param& request);
int destroy_context(drm_i915_gem_context_destroy& request);
// Empty if the request's context has no such engine.
std::optional<Engine> engine_of(const drm_i915_gem_execbuffer2& request);

int create_sync_object(drm_syncobj_create& request);
int destroy_sync_object(drm_syncobj_destroy& request);
int set_sync_objects(drm_syncobj_array& request, bool is_signalled);
int export_sync_object(drm_syncobj_handle& request);
int import_sync_object(drm_syncobj_handle& request);
// May block until another thread submits.
int wait_for_sync_objects(drm_syncobj_wait& request);
void signal_fences(const drm_i915_gem_execbuffer2& request);

// Places the buffers and applies the relocations, then captures and executes.
int submit(drm_i915_gem_execbuffer2& request);

// Saves one submission if GENSLC_MOCK_CAPTURE names a folder.
void capture(const Submission& submission);

// Runs one submission if GENSLC_MOCK_GPU names a library.
int execute(const Submission& submission);

// The kernel interface passes pointers as 64-bit integers.
template <typename T>
T* user_pointer(uint64_t value) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(value));
}

}  // namespace mock
