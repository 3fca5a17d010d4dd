// Does what a driver does to turn a compiled stage and its resources into state for the simulated
// GPU.

#pragma once

#include "backend/gen/compiled_stage.h"
#include "sim/shader.h"
#include "tools/common/settings.h"

namespace genslc::tools {

// What is bound to one element of a resource. A buffer's bytes are the memory of its surface.
struct Binding {
  sim::Surface surface;
  sim::SamplerState sampler;
};

inline uint32_t bound_length(const ir::Resource& resource,
                             uint32_t unsized = usual_unsized_length) {
  return resource.array_size != 0 ? resource.array_size : unsized;
}

struct Bindings {
  std::function<Binding(const ir::Resource&, uint32_t element)> resource;
  std::span<const sim::Surface> render_targets;
  std::span<uint32_t> workgroup_count;
  std::array<uint32_t, 3> base_workgroup = {};
  uint32_t unsized_length = usual_unsized_length;
};

// Looks the resource up in `bindings`, unless it is a constant table that the compiler made.
Binding bind_resource(const ir::Resource& resource, uint32_t element, const Bindings& bindings);

// The result has no kernels yet, and points into the stage's constant tables.
sim::Shader bind(const isa::Target& target, const backend::CompiledStage& stage,
                 const Bindings& bindings);

std::shared_ptr<sim::Kernel> load_kernel(const isa::Target& target, const backend::Kernel& kernel);

// The result has no kernels if the stage needs no setup kernel.
sim::Shader load_setup(const isa::Target& target, const backend::CompiledStage& stage);

sim::Format surface_format(ir::ImageFormat format);

template <class T>
std::span<uint8_t> bytes_of(std::span<T> items) {
  return {reinterpret_cast<uint8_t*>(items.data()), items.size_bytes()};
}

}  // namespace genslc::tools
