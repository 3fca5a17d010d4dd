// What the Gen back end gives a driver: kernels, their launch state, and what to bind where.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "backend/gen/layout/captures.h"
#include "backend/gen/layout/stage_layout.h"
#include "ir/interface.h"
#include "isa/gen/launch_state.h"
#include "isa/statistics.h"

namespace genslc::backend {

// The layout as an object file stores it. The literal pool is a resource here, and the first push
// range. The maps of slots are in the places of the interface's varyings.
struct BindingLayout {
  std::vector<Surface> surfaces;
  std::vector<SamplerSlot> samplers;
  std::vector<PushRange> push_ranges;       // In register order.
  std::vector<VertexAttribute> attributes;  // In payload order.
  // Compute: the per-thread constants of a group's threads, one after the other.
  std::vector<uint16_t> per_thread_data;
  // The slot of a vertex's URB entry that holds the varyings whose places are 0 to 3.
  uint32_t first_varying_slot = 0;
  std::vector<Capture> captures;

  bool operator==(const BindingLayout&) const = default;
};

// A dword of a kernel that the driver must replace with the value that it calls `id`.
struct Relocation {
  uint32_t id = 0;
  uint32_t offset = 0;  // In bytes.

  bool operator==(const Relocation&) const = default;
};

struct Kernel {
  unsigned simd = 8;
  std::vector<uint8_t> code;
  isa::Statistics statistics;
  unsigned registers = 0;  // From r0 to the highest that it or its payload uses.
  std::vector<Relocation> relocations;
};

// Runs for each triangle, and computes the plane equations that a fragment kernel interpolates
// with.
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
