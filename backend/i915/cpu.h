// The parts of an i915 pipeline that run on the CPU.

#pragma once

#include "backend/i915/program.h"
#include "ir/interpreter.h"

namespace genslc::backend::i915 {

// A driver overrides the functions that supply attributes, buffers and texels.
class Cpu : public ir::Environment {
 public:
  // The values of C0 onwards. They change only when a uniform does.
  std::vector<hw::Vector> evaluate_constants(const CompiledProgram& program);
  // Invocation n is vertex n. Throws ir::Error if the shader does not finish.
  std::vector<hw::Vertex> shade_vertices(const CompiledProgram& program, unsigned count);

 protected:
  // The shader that is running. The indices that the callbacks receive refer to it.
  const ir::Shader& shader() const { return *shader_; }

 private:
  using Outputs = std::vector<hw::Vector>;

  void run(const ir::Shader& shader, unsigned invocations);
  void output(unsigned invocation, uint32_t output, unsigned component, uint64_t bits) final;
  // Subnormals are flushed to zero, as on a GPU.
  uint64_t subnormal(uint64_t) final { return 0; }

  const ir::Shader* shader_ = nullptr;
  std::vector<Outputs> outputs_;  // For each invocation.
};

}  // namespace genslc::backend::i915
