#include "tools/genslc-run/launch_i915.h"

#include "tools/genslc-run/check/texels.h"

namespace genslc::tools {

sim::i915::Shader I915Driver::bind_fragment_stage() {
  stage_ = ir::Stage::fragment;
  sim::i915::Shader bound(program_.packet);
  bound.inputs = program_.inputs;
  bound.constants = evaluate_constants(program_);
  for (const auto [index, element] : program_.samplers) {
    const ir::Resource& resource = program_.interface.resources.at(index);
    const auto [surface, sampler] = sources_.resource(stage_, resource, element);
    bound.textures.push_back({surface, sampler, resource.shadow});
  }
  return bound;
}

std::vector<i915::Vertex> I915Driver::run_vertex_stage(unsigned count) try {
  stage_ = ir::Stage::vertex;
  return shade_vertices(program_, count);
} catch (const ir::Error& error) {
  throw sim::Trap(error.what());
}

Binding I915Driver::binding(uint32_t resource, uint32_t element) {
  return bind_resource(shader().interface.resources.at(resource), element,
                       {std::bind_front(sources_.resource, stage_)});
}

uint64_t I915Driver::input(unsigned invocation, uint32_t input, unsigned component) {
  return sources_.attribute(shader().interface.inputs[input], invocation, component);
}

uint64_t I915Driver::system_value(unsigned invocation, ir::SystemValue value, unsigned) {
  switch (value) {
    case ir::SystemValue::vertex_id: return sources_.first_vertex + invocation;
    case ir::SystemValue::instance_id: return sources_.instance;
    case ir::SystemValue::base_instance: return sources_.first_instance;
    default: return 0;  // In a single draw without indices, the draw id and the base vertex are 0.
  }
}

std::span<std::byte> I915Driver::buffer(uint32_t resource, uint32_t element) {
  return std::as_writable_bytes(binding(resource, element).surface.memory);
}

ir::Components I915Driver::texel(const ir::TexelRequest& request,
                                 std::span<const ir::Components> quad) {
  const auto [surface, sampler] =
      binding(request.inst.index(), request.operands[ir::texture_element][0]);
  return serve_texel(request, quad, shader().resource(request.inst), surface, sampler);
}

}  // namespace genslc::tools
