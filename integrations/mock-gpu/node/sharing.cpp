#include "integrations/mock-gpu/node/sharing.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "integrations/mock-gpu/node/driver.h"
#include "integrations/mock-gpu/node/memory.h"

namespace mock {
namespace {

// No tiling separates these many bytes of a row.
constexpr size_t run_bytes = 16;

size_t offset_of(uint32_t tiling, size_t stride, size_t byte, size_t row) {
  switch (tiling) {
    case I915_TILING_X:
      return row / 8 * 8 * stride + byte / 512 * 4096 + row % 8 * 512 + byte % 512;
    case I915_TILING_Y: return row / 32 * 32 * stride + byte / 16 * 512 + row % 32 * 16 + byte % 16;
    default: return row * stride + byte;
  }
}

// Calls `move` with a place in the buffer, the same place in the packed rows, and a size.
bool for_each_run(const SharedImage& image, size_t packed_bytes, auto move) {
  const std::lock_guard lock(kernel_mutex());
  const Buffer* buffer = find_buffer(image.handle);
  if (!buffer) return false;
  for (size_t row = 0; (row + 1) * image.row_bytes <= packed_bytes; ++row) {
    for (size_t byte = 0; byte < image.row_bytes; byte += run_bytes) {
      const size_t offset = offset_of(buffer->tiling, image.stride, byte, row);
      const size_t size = std::min(run_bytes, image.row_bytes - byte);
      if (offset + size > buffer->size) return false;
      move(buffer->bytes + offset, row * image.row_bytes + byte, size);
    }
  }
  return true;
}

}  // namespace

// The descriptor is a small file that holds the handle, so it means nothing to another process.
int export_buffer(uint32_t handle, bool close_on_exec) {
  const int fd = memfd_create("i915-mock-export", close_on_exec ? MFD_CLOEXEC : 0);
  if (fd < 0 || pwrite(fd, &handle, sizeof handle, 0) == sizeof handle) return fd;
  close(fd);
  return -1;
}

uint32_t exported_buffer(int fd) {
  uint32_t handle = 0;
  return pread(fd, &handle, sizeof handle, 0) == sizeof handle ? handle : 0;
}

bool read_rows(const SharedImage& image, std::span<uint8_t> rows) {
  return for_each_run(image, rows.size(), [&](const uint8_t* tiled, size_t packed, size_t size) {
    std::memcpy(&rows[packed], tiled, size);
  });
}

bool write_rows(const SharedImage& image, std::span<const uint8_t> rows) {
  return for_each_run(image, rows.size(), [&](uint8_t* tiled, size_t packed, size_t size) {
    std::memcpy(tiled, &rows[packed], size);
  });
}

}  // namespace mock
