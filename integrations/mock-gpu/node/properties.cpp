// What the mocked kernel says about itself and the GPU.
#include <cerrno>
#include <vector>

#include "integrations/mock-gpu/node/driver.h"
#include "integrations/mock-gpu/node/target.h"

namespace mock {
namespace {

using Blob = std::vector<uint8_t>;

template <typename T>
void append(Blob& blob, const T& value) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(&value);
  blob.insert(blob.end(), bytes, bytes + sizeof value);
}

void append_ones(Blob& blob, int bits) {
  for (; bits > 0; bits -= 8) blob.push_back(bits >= 8 ? 0xff : (1 << bits) - 1);
}

// One slice with nothing fused off.
Blob topology() {
  const Target& gpu = target();
  if (!gpu.subslices) return {};
  drm_i915_query_topology_info header{};
  header.max_slices = 1;
  header.max_subslices = gpu.subslices;
  header.max_eus_per_subslice = gpu.eus_per_subslice;
  header.subslice_offset = 1;
  header.subslice_stride = (gpu.subslices + 7) / 8;
  header.eu_offset = header.subslice_offset + header.subslice_stride;
  header.eu_stride = (gpu.eus_per_subslice + 7) / 8;
  Blob blob;
  append(blob, header);
  append_ones(blob, 1);
  append_ones(blob, gpu.subslices);
  for (int i = 0; i < gpu.subslices; ++i) append_ones(blob, gpu.eus_per_subslice);
  return blob;
}

Blob engines() {
  Blob blob;
  append(blob, drm_i915_query_engine_info{2});
  append(blob, drm_i915_engine_info{{I915_ENGINE_CLASS_RENDER, 0}});
  append(blob, drm_i915_engine_info{{I915_ENGINE_CLASS_COPY, 0}});
  return blob;
}

Blob memory_regions() {
  constexpr uint64_t size = uint64_t{8} << 30;
  const bool local = target().has_local_memory();
  Blob blob;
  append(blob, drm_i915_query_memory_regions{local ? 2u : 1u});
  append(blob, drm_i915_memory_region_info{{I915_MEMORY_CLASS_SYSTEM, 0}, 0, size, size});
  if (local)
    append(blob, drm_i915_memory_region_info{{I915_MEMORY_CLASS_DEVICE, 0}, 0, size, size});
  return blob;
}

Blob answer(uint64_t query_id) {
  switch (query_id) {
    case DRM_I915_QUERY_TOPOLOGY_INFO:
    case DRM_I915_QUERY_GEOMETRY_SUBSLICES: return topology();
    case DRM_I915_QUERY_ENGINE_INFO: return engines();
    case DRM_I915_QUERY_MEMORY_REGIONS: return memory_regions();
    default: return {};
  }
}

// Negative for a parameter that the mock does not know.
int parameter(int name) {
  const Target& gpu = target();
  switch (name) {
    case I915_PARAM_CHIPSET_ID: return gpu.pci_id;
    case I915_PARAM_REVISION: return gpu.revision;
    case I915_PARAM_NUM_FENCES_AVAIL: return 16;
    case I915_PARAM_CMD_PARSER_VERSION: return 10;
    case I915_PARAM_MMAP_GTT_VERSION: return 4;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY: return 12'000'000;
    case I915_PARAM_HAS_LLC: return gpu.gen >= 60 && !gpu.has_local_memory();
    case I915_PARAM_HAS_EXEC_SOFTPIN: return gpu.gen >= 80;
    case I915_PARAM_HAS_CONTEXT_ISOLATION:
    case I915_PARAM_HAS_EXECBUF2:
    case I915_PARAM_HAS_EXEC_ASYNC:
    case I915_PARAM_HAS_EXEC_BATCH_FIRST:
    case I915_PARAM_HAS_EXEC_CAPTURE:
    case I915_PARAM_HAS_EXEC_FENCE_ARRAY:
    case I915_PARAM_HAS_EXEC_HANDLE_LUT:
    case I915_PARAM_HAS_EXEC_NO_RELOC:
    case I915_PARAM_HAS_RELAXED_FENCING:
    case I915_PARAM_HAS_USERPTR_PROBE:
    case I915_PARAM_HAS_WAIT_TIMEOUT:
    case I915_PARAM_MMAP_VERSION: return 1;
    default: return -1;
  }
}

}  // namespace

int get_parameter(drm_i915_getparam& request) {
  const int value = parameter(request.param);
  if (value < 0) return EINVAL;
  *request.value = value;
  return 0;
}

int query(drm_i915_query& request) {
  for (uint32_t i = 0; i < request.num_items; ++i) {
    auto& item = user_pointer<drm_i915_query_item>(request.items_ptr)[i];
    const Blob blob = answer(item.query_id);
    const auto size = static_cast<int32_t>(blob.size());
    const bool wants_data = item.length != 0;
    item.length = size == 0 || (wants_data && item.length < size) ? -EINVAL : size;
    if (wants_data && item.length > 0)
      std::memcpy(user_pointer<void>(item.data_ptr), blob.data(), size);
  }
  return 0;
}

}  // namespace mock
