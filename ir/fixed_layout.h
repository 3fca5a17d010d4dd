// The layout that comes with the IR of a driver that has a front end of its own. Such a driver has
// decided where everything is, so the shader's numbers are final:
//
// - A resource's `binding` is its first entry in the binding table or the sampler table. With an
//   `array_size` of 0, the element of an access is a bindless handle.
// - A varying's `location` is its vertex element, or its slot in the URB entry.
//
// docs/driver-ir.md has the whole contract.

#pragma once

#include <cstdint>
#include <vector>

#include "ir/interface.h"

namespace genslc::ir {

// Bytes of a resource that the driver puts in whole registers of the thread's payload.
struct PushedBytes {
  uint32_t resource = 0;
  uint32_t offset = 0;
  uint32_t size = 0;
  // Each of its registers reads as zero unless its bit is set in the mask of valid registers.
  bool is_masked = false;

  bool operator==(const PushedBytes&) const = default;
};

struct FixedLayout {
  std::vector<PushedBytes> push;   // In register order. The next two count bytes from its start.
  uint32_t valid_mask_offset = 0;  // Of 64 bits, one for each push register.
  uint32_t subgroup_id_offset = 0;
  // Uniform buffers are surfaces of four floats with a stride of one byte, which only the sampler
  // and block reads may access.
  bool typed_uniform_buffers = false;

  uint32_t color_targets = 0;       // They are the first entries of the binding table.
  bool shares_first_alpha = false;  // The write to each target also has the alpha of the first.

  uint32_t simd = 0;          // The only width to build. 0: the compiler chooses.
  uint32_t most_threads = 0;  // In a workgroup, on a chip that has fewer than its target. 0: all.

  bool operator==(const FixedLayout&) const = default;
};

// Whether a back end is given a handle as the element of each access.
inline bool is_by_handle(const Resource& resource) {
  return resource.array_size == 0 || resource.in_heap;
}

// The ids of `relocated` system values are below this.
inline constexpr uint32_t relocation_ids = 1 << 20;

}  // namespace genslc::ir
