// Helpers for tests that launch one stage directly, on memory that they set up themselves.

#pragma once

#include <map>

#include "driver/compiler.h"
#include "sim/dispatch.h"
#include "tools/genslc-run/launch.h"

namespace genslc::tools {

inline driver::Options options_for(std::string_view target, const backend::PipelineKey& key = {}) {
  driver::Options options{.pipeline = {.target = isa::find_target(target), .key = key}};
  options.pipeline.validate = true;
  options.glsl.vulkan_minor_version = 2;
  return options;
}

// Throws the first diagnostic.
inline driver::Object compile_stages(std::span<const driver::Input> inputs,
                                     const driver::Options& options) {
  driver::Diagnostics diagnostics;
  std::optional<driver::Object> object = driver::compile(inputs, options, diagnostics);
  if (!object) throw std::runtime_error(diagnostics.at(0).text());
  return std::move(*object);
}

inline driver::Object compile_stage(const std::string& name, const std::string& text,
                                    const driver::Options& options) {
  return compile_stages({{{{name, text}}}}, options);
}

// The surfaces to bind. The key is the resource's name, or else its binding number as text.
using Surfaces = std::map<std::string, sim::Surface, std::less<>>;

template <class T>
sim::Surface buffer_of(std::vector<T>& items, sim::Format format = sim::Format::raw) {
  return sim::buffer_surface(bytes_of(std::span(items)), format);
}

// Binds a stage's resources and loads its widest kernel.
inline sim::Shader load_stage(const driver::Object& object, const Surfaces& surfaces,
                              size_t stage = 0) {
  const auto find = [surfaces](const ir::Resource& resource, uint32_t) {
    const auto named = surfaces.find(resource.name);
    return Binding{named != surfaces.end() ? named->second
                                           : surfaces.at(std::to_string(resource.binding))};
  };
  sim::Shader shader = bind(*object.target, object.stages.at(stage), {.resource = find});
  shader.kernels = {load_kernel(*object.target, object.stages[stage].kernels.back())};
  return shader;
}

}  // namespace genslc::tools
