// What the Gen back end gives a driver: kernels, their launch state, and what to bind where.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/interface.h"
#include "isa/gen/launch_state.h"
#include "isa/statistics.h"

namespace genslc::backend {

// One entry of the binding table.
struct Surface {
  enum class Kind : uint8_t {
    render_target,    // `index` is the colour target.
    null_target,      // For a fragment shader without colour outputs.
    buffer,           // `index` is a resource, seen as raw bytes.
    texture,          // `index` is a resource, seen in its own format.
    image,            // `index` is a resource, seen in `format`, or in its own if that is unknown.
    workgroup_count,  // Three dwords.
    unused,           // A gap between the entries that the driver has chosen.
  };

  Kind kind = Kind::buffer;
  uint32_t index = 0;
  uint32_t element = 0;  // Of an array of resources.
  ir::ImageFormat format = ir::ImageFormat::unknown;

  bool operator==(const Surface&) const = default;
};

// One entry of the sampler table.
struct SamplerSlot {
  static constexpr uint32_t unused = ~0U;

  uint32_t resource = 0;
  uint32_t element = 0;

  bool operator==(const SamplerSlot&) const = default;
};

// Bytes of a resource that arrive in registers. Offset and size are multiples of 32, and may reach
// past the resource's end. At most three ranges are from uniform buffers, and those come last: the
// rest are bytes that the driver has on the CPU and copies into the fourth constant buffer.
struct PushRange {
  uint32_t resource = 0;
  uint32_t element = 0;
  uint32_t offset = 0;
  uint32_t size = 0;

  bool operator==(const PushRange&) const = default;
};

// One vertex element.
struct VertexAttribute {
  enum class Kind : uint8_t {
    input,            // The application's attribute at `location`.
    input_upper,      // Its bytes from 16 on. Only GL's, of three or four 64-bit numbers, has them.
    draw_parameters,  // x: the first vertex, or the base vertex if indexed. y: the base instance.
    draw_id,          // x: the draw's number. y: gl_BaseVertex.
  };

  Kind kind = Kind::input;
  uint32_t location = 0;

  bool operator==(const VertexAttribute&) const = default;
};

struct BindingLayout {
  std::vector<Surface> surfaces;
  std::vector<SamplerSlot> samplers;
  std::vector<PushRange> push_ranges;       // In register order.
  std::vector<VertexAttribute> attributes;  // In payload order.
  // Compute: the per-thread constants of a group's threads, one after the other.
  std::vector<uint16_t> per_thread_data;
  // The slot of the vertex entry that holds the varyings whose places are 0 to 3.
  uint32_t first_varying_slot = 0;

  bool operator==(const BindingLayout&) const = default;
};

struct Kernel {
  unsigned simd = 8;
  std::vector<uint8_t> code;
  isa::Statistics statistics;
  unsigned registers = 0;  // From r0 to the highest that it or its payload uses.
};

// It computes the planes that a fragment kernel interpolates with, for each triangle.
struct SetupKernel {
  gen::LaunchState state;
  Kernel kernel;
};

struct CompiledStage {
  ir::Interface interface;  // What the layout's resources are, and where linking put the varyings.
  gen::LaunchState state;
  BindingLayout layout;
  std::vector<Kernel> kernels;       // Narrowest first. Only fragment shaders have more than one.
  std::optional<SetupKernel> setup;  // Of a fragment stage, on a target that needs one.
};

}  // namespace genslc::backend
