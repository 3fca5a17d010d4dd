// The script commands that run shaders.

#pragma once

#include "tools/genslc-run/script/gl_state.h"

namespace genslc::tools {

class Renderer {
 public:
  // `width` is an index into each stage's kernels. A stage that has too few uses its widest.
  Renderer(GlState& state, Program& program, size_t width, const sim::Options& options)
      : state_(state), program_(program), width_(width), options_(options) {}

  // Runs a `draw`, `compute` or query command. For any other command, it consumes no word and
  // returns false.
  bool run(Words& words);

 private:
  void draw_rectangle(Words& words, bool is_instanced);
  void draw_arrays(Words& words, bool is_instanced, bool captures = false);
  void draw(sim::Draw& draw, const Attributes& attributes);
  void draw_on_i915(sim::Draw& draw, const backend::i915::CompiledProgram& program,
                    const Attributes& attributes);
  void bind_capture_buffers(sim::StreamOutput& output, const backend::CompiledStage& stage);
  void compute(Words& words);

  const Program::Variant& prepare(bool is_compute);
  std::vector<passes::TextureState> emulated_textures(const driver::Object& object) const;
  uint32_t unit_of(const ir::Resource& resource, uint32_t element) const;
  void set_builtin_uniforms();
  sim::Shader bind_stage(const Program::Variant& variant, size_t stage);
  Binding binding_of(const ir::Resource& resource, uint32_t element);
  sim::VertexElement element_of(const backend::CompiledStage& stage,
                                backend::VertexAttribute attribute, const Attributes& attributes);

  GlState& state_;
  Program& program_;
  size_t width_;
  const sim::Options& options_;

  // Storage that the bindings of the current command point into.
  std::map<std::pair<const ir::Resource*, uint32_t>, std::vector<uint8_t>> uniform_blocks_;
  std::array<uint32_t, 3> workgroups_ = {};
  sim::Texel draw_parameters_ = {};

  sim::DrawStatistics last_draw_;
};

}  // namespace genslc::tools
