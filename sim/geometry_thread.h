// Running a geometry shader on given primitives.
#pragma once

#include "sim/vertex_thread.h"

namespace genslc::sim {

// The input of a geometry or tessellation control shader: the URB entries that the previous stage
// wrote.
struct InputPrimitive {
  std::vector<Vertex> vertices;
  uint32_t id = 0;
};

struct EmittedVertex {
  Vertex slots;
  uint8_t stream = 0;
  bool ends_strip = false;  // Its cut bit is set. The last vertex ends its strip without one.
};
using Emitted = std::vector<EmittedVertex>;

// Runs as many threads as it takes. Returns what each invocation of each primitive emitted, at
// primitive * invocations + invocation. Throws Trap.
std::vector<Emitted> run_geometry_threads(const Shader& shader,
                                          std::span<const InputPrimitive> primitives,
                                          const Options& options = {});

}  // namespace genslc::sim
