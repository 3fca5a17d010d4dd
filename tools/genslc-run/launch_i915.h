// Does what a driver does for an i915 program: runs its CPU stages and binds its textures.

#pragma once

#include "backend/i915/cpu.h"
#include "sim/i915/shader.h"
#include "tools/genslc-run/launch.h"

namespace genslc::tools {

class I915Driver : public backend::i915::Cpu {
 public:
  struct Sources {
    std::function<Binding(ir::Stage, const ir::Resource&, uint32_t element)> resource;
    std::function<uint64_t(const ir::Varying&, unsigned vertex, unsigned component)> attribute;
    uint32_t first_vertex = 0, instance = 0, first_instance = 0;
  };

  I915Driver(const backend::i915::CompiledProgram& program, Sources sources)
      : program_(program), sources_(std::move(sources)) {}

  sim::i915::Shader bind_fragment_stage();
  std::vector<i915::Vertex> run_vertex_stage(unsigned count);

 private:
  Binding binding(uint32_t resource, uint32_t element);

  uint64_t input(unsigned invocation, uint32_t input, unsigned component) override;
  uint64_t system_value(unsigned invocation, ir::SystemValue value, unsigned component) override;
  std::span<std::byte> buffer(uint32_t resource, uint32_t element) override;
  ir::Components texel(const ir::TexelRequest& request,
                       std::span<const ir::Components> quad) override;

  const backend::i915::CompiledProgram& program_;
  Sources sources_;
  ir::Stage stage_ = ir::Stage::vertex;  // The stage whose resources are being read.
};

}  // namespace genslc::tools
