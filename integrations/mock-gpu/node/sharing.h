// Buffers that a driver has exported, so that a window can show them.
#pragma once

#include <cstdint>
#include <span>

namespace mock {

// Returns a new descriptor that stands for the buffer, or -1.
int export_buffer(uint32_t handle, bool close_on_exec);
// Returns the handle that such a descriptor stands for, or zero.
uint32_t exported_buffer(int fd);

struct SharedImage {
  uint32_t handle;
  uint32_t stride, row_bytes;
};

// These move whole rows, from the first, between a buffer and packed memory. They obey the tiling
// that the driver gave the buffer, and return false if the buffer is gone or too small.
bool read_rows(const SharedImage& image, std::span<uint8_t> rows);
bool write_rows(const SharedImage& image, std::span<const uint8_t> rows);

}  // namespace mock
