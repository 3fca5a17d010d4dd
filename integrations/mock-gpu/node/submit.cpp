// The execbuffer ioctl, up to the point where a GPU would start.
#include <algorithm>
#include <cerrno>
#include <vector>

#include "integrations/mock-gpu/node/driver.h"
#include "integrations/mock-gpu/node/memory.h"
#include "integrations/mock-gpu/node/target.h"

namespace mock {
namespace {

using Object = drm_i915_gem_exec_object2;

constexpr uint64_t address_mask = (uint64_t{1} << 48) - 1;  // Drops the sign extension.

int relocate(const drm_i915_gem_execbuffer2& request, const Object& object) {
  const Object* first = user_pointer<Object>(request.buffers_ptr);
  const Object* last = first + request.buffer_count;
  const size_t width = target().gen >= 80 ? 8 : 4;
  const Buffer& buffer = *find_buffer(object.handle);
  for (uint32_t i = 0; i < object.relocation_count; ++i) {
    auto& entry = user_pointer<drm_i915_gem_relocation_entry>(object.relocs_ptr)[i];
    const Object* referent =
        request.flags & I915_EXEC_HANDLE_LUT
            ? first + std::min(entry.target_handle, request.buffer_count)
            : std::find_if(first, last, [&](auto& o) { return o.handle == entry.target_handle; });
    if (referent == last) return ENOENT;
    if (entry.offset + width > buffer.size) return EINVAL;
    // As in the kernel, a correct guess is left alone: the driver may have written more there.
    if (entry.presumed_offset == referent->offset) continue;
    const uint64_t value = referent->offset + static_cast<int32_t>(entry.delta);
    std::memcpy(buffer.bytes + entry.offset, &value, width);
    entry.presumed_offset = referent->offset;
  }
  return 0;
}

}  // namespace

int submit(drm_i915_gem_execbuffer2& request) {
  const std::optional<Engine> engine = engine_of(request);
  if (!engine || request.buffer_count == 0) return EINVAL;
  Object* objects = user_pointer<Object>(request.buffers_ptr);

  std::vector<SubmittedBuffer> buffers;
  for (uint32_t i = 0; i < request.buffer_count; ++i) {
    Object& object = objects[i];
    Buffer* buffer = find_buffer(object.handle);
    if (!buffer) return ENOENT;
    if (!(object.flags & EXEC_OBJECT_PINNED)) {
      if (!place(*buffer, object.alignment)) return ENOSPC;
      object.offset = buffer->address;
    }
    buffers.push_back({object.offset & address_mask, buffer->size, buffer->bytes, buffer->tiling});
  }
  for (uint32_t i = 0; i < request.buffer_count; ++i)
    if (const int error = relocate(request, objects[i])) return error;

  const auto& batch = request.flags & I915_EXEC_BATCH_FIRST ? buffers.front() : buffers.back();
  const Submission submission{target().name, *engine, batch.address + request.batch_start_offset,
                              buffers.data(), buffers.size()};
  capture(submission);
  const int error = execute(submission);
  signal_fences(request);  // After a failure too, so that nothing waits for ever.
  return error;
}

}  // namespace mock
