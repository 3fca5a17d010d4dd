// The ioctls of an i915 render node whose GPU is always idle.

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "integrations/mock-gpu/node/driver.h"
#include "integrations/mock-gpu/node/memory.h"
#include "integrations/mock-gpu/node/sharing.h"
#include "integrations/mock-gpu/node/target.h"

namespace mock {
namespace {

// Converts to a reference to any request structure, so that the handler's parameter type selects
// it.
struct Argument {
  void* pointer;
  template <typename T>
  operator T&() const {
    return *static_cast<T*>(pointer);
  }
};

template <typename Field, typename Value>
int reply(Field& field, Value value) {
  field = value;
  return 0;
}

void copy_text(const char* text, char* destination, __kernel_size_t& length) {
  const __kernel_size_t needed = std::strlen(text);
  if (destination) std::memcpy(destination, text, std::min(length, needed));
  length = needed;
}

int version(drm_version& request) {
  request.version_major = 1;
  request.version_minor = 6;
  request.version_patchlevel = 0;
  copy_text("i915", request.name, request.name_len);
  copy_text("0", request.date, request.date_len);
  copy_text("mock", request.desc, request.desc_len);
  return 0;
}

int capability(drm_get_cap& request) {
  if (request.capability == DRM_CAP_PRIME) return reply(request.value, DRM_PRIME_CAP_EXPORT);
  return reply(request.value, request.capability == DRM_CAP_SYNCOBJ);
}

int aperture(drm_i915_gem_get_aperture& request) {
  request.aper_size = std::min(target().address_space(), uint64_t{1} << 32);
  return reply(request.aper_available_size, request.aper_size);
}

int context_parameter(drm_i915_gem_context_param& request) {
  if (request.param == I915_CONTEXT_PARAM_VM) return reply(request.value, new_name());
  const bool wants_size = request.param == I915_CONTEXT_PARAM_GTT_SIZE;
  return reply(request.value, wants_size ? target().address_space() : 0);
}

// The extended request starts with the same fields.
int create(drm_i915_gem_create& request) {
  request.handle = create_buffer(request.size);
  return request.handle ? 0 : ENOMEM;
}

int wrap_user_memory(drm_i915_gem_userptr& request) {
  return reply(request.handle,
               create_buffer(request.user_size, user_pointer<void>(request.user_ptr)));
}

int close_buffer(drm_gem_close& request) {
  destroy_buffer(request.handle);
  return 0;
}

// Calls `action` with the request and the buffer that it names.
template <typename Request, typename Action>
int with_buffer(Argument argument, Action action) {
  Request& request = argument;
  Buffer* buffer = find_buffer(request.handle);
  return buffer ? action(request, *buffer) : ENOENT;
}

int map_offset(drm_i915_gem_mmap_gtt& request, Buffer& buffer) {
  return buffer.user_memory ? ENODEV : reply(request.offset, buffer.file_offset);
}

int map(drm_i915_gem_mmap& request, Buffer& buffer) {
  const int fd = open_node(true);
  void* bytes = mmap(nullptr, request.size, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
                     buffer.file_offset + request.offset);
  close(fd);
  return bytes == MAP_FAILED ? ENOMEM : reply(request.addr_ptr, reinterpret_cast<uintptr_t>(bytes));
}

int write_bytes(drm_i915_gem_pwrite& request, Buffer& buffer) {
  if (request.offset + request.size > buffer.size) return EINVAL;
  std::memcpy(buffer.bytes + request.offset, user_pointer<void>(request.data_ptr), request.size);
  return 0;
}

int share(drm_prime_handle& request, Buffer&) {
  request.fd = export_buffer(request.handle, request.flags & DRM_CLOEXEC);
  return request.fd < 0 ? errno : 0;
}

int set_tiling(drm_i915_gem_set_tiling& request, Buffer& buffer) {
  buffer.tiling = request.tiling_mode;
  return reply(request.swizzle_mode, I915_BIT_6_SWIZZLE_NONE);
}

int get_tiling(drm_i915_gem_get_tiling& request, Buffer& buffer) {
  request.tiling_mode = buffer.tiling;
  return reply(request.swizzle_mode, I915_BIT_6_SWIZZLE_NONE);
}

}  // namespace

std::mutex& kernel_mutex() {
  static std::mutex mutex;
  return mutex;
}

uint32_t new_name() {
  static uint32_t last = 0;
  return ++last;
}

// Requests are matched by number alone, since structures grow between kernel versions.
#define NR(name) _IOC_NR(DRM_IOCTL_##name)

int handle_ioctl(unsigned long request, void* pointer) {
  const Argument argument{pointer};
  if (_IOC_NR(request) == NR(SYNCOBJ_WAIT)) return wait_for_sync_objects(argument);
  const std::lock_guard lock(kernel_mutex());

#define FIELD(type, field) static_cast<type*>(pointer)->field
  switch (_IOC_NR(request)) {
    case NR(VERSION): return version(argument);
    case NR(GET_CAP): return capability(argument);
    case NR(I915_GETPARAM): return get_parameter(argument);
    case NR(I915_QUERY): return query(argument);
    case NR(I915_GEM_GET_APERTURE): return aperture(argument);
    case NR(I915_REG_READ): return reply(FIELD(drm_i915_reg_read, val), 0);

    case NR(I915_GEM_CREATE):
    case NR(I915_GEM_CREATE_EXT): return create(argument);
    case NR(I915_GEM_USERPTR): return wrap_user_memory(argument);
    case NR(GEM_CLOSE): return close_buffer(argument);
    case NR(I915_GEM_MMAP_GTT): return with_buffer<drm_i915_gem_mmap_gtt>(argument, map_offset);
    case NR(I915_GEM_MMAP): return with_buffer<drm_i915_gem_mmap>(argument, map);
    case NR(I915_GEM_PWRITE): return with_buffer<drm_i915_gem_pwrite>(argument, write_bytes);
    case NR(I915_GEM_SET_TILING): return with_buffer<drm_i915_gem_set_tiling>(argument, set_tiling);
    case NR(I915_GEM_GET_TILING): return with_buffer<drm_i915_gem_get_tiling>(argument, get_tiling);
    case NR(PRIME_HANDLE_TO_FD): return with_buffer<drm_prime_handle>(argument, share);
    case NR(I915_GEM_BUSY): return reply(FIELD(drm_i915_gem_busy, busy), 0);
    case NR(I915_GEM_MADVISE): return reply(FIELD(drm_i915_gem_madvise, retained), 1);

    case NR(I915_GEM_CONTEXT_CREATE): return create_context(argument);
    case NR(I915_GEM_CONTEXT_DESTROY): return destroy_context(argument);
    case NR(I915_GEM_CONTEXT_SETPARAM): return set_context_parameter(argument);
    case NR(I915_GEM_CONTEXT_GETPARAM): return context_parameter(argument);
    case NR(I915_GEM_VM_CREATE): return reply(FIELD(drm_i915_gem_vm_control, vm_id), new_name());
    case NR(I915_GEM_EXECBUFFER2): return submit(argument);

    case NR(SYNCOBJ_CREATE): return create_sync_object(argument);
    case NR(SYNCOBJ_DESTROY): return destroy_sync_object(argument);
    case NR(SYNCOBJ_RESET): return set_sync_objects(argument, false);
    case NR(SYNCOBJ_SIGNAL): return set_sync_objects(argument, true);
    case NR(SYNCOBJ_HANDLE_TO_FD): return export_sync_object(argument);
    case NR(SYNCOBJ_FD_TO_HANDLE): return import_sync_object(argument);

    case NR(I915_GEM_VM_DESTROY):
    case NR(I915_GEM_SET_CACHING):
    case NR(I915_GEM_SET_DOMAIN):
    case NR(I915_GEM_SW_FINISH):
    case NR(I915_GEM_THROTTLE):
    case NR(I915_GEM_WAIT):
    case NR(I915_GET_RESET_STATS): return 0;

    default:
      if (std::getenv("GENSLC_MOCK_VERBOSE"))
        std::fprintf(stderr, "i915 mock: refused ioctl 0x%02lx\n", _IOC_NR(request));
      return EINVAL;
  }
}

}  // namespace mock
