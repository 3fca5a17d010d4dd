// What the stream output unit copies from each vertex for transform feedback.

#pragma once

#include <vector>

#include "backend/gen/layout/urb_layout.h"

namespace genslc::backend {

// Consecutive dwords of one slot of the vertex's URB entry, and where they go.
struct Capture {
  uint8_t stream = 0, buffer = 0;
  uint8_t slot = 0, first_component = 0, components = 0;
  uint32_t offset = 0;  // In bytes, in the buffer's record of one vertex.

  bool operator==(const Capture&) const = default;
};

// In the order of buffers and offsets.
std::vector<Capture> captures_of(const ir::Interface& interface, const UrbLayout& urb);

}  // namespace genslc::backend
