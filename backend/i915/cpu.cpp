#include "backend/i915/cpu.h"

#include <algorithm>

namespace genslc::backend::i915 {
namespace {

void store(hw::Vertex& vertex, const ir::Varying& output, const hw::Vector& value) {
  using ir::Builtin;
  if (output.builtin == Builtin::position) vertex.position = value;
  if (output.builtin == Builtin::point_size) vertex.point_size = value[0];
  if (output.builtin == Builtin::clip_distance)
    vertex.clip_distances.at(output.location) = value[0];
  for (unsigned i = 0; i < output.type.rows; ++i) {
    if (output.places[i] == ir::unassigned) continue;
    const size_t place = output.places[i];
    vertex.varyings.resize(std::max(vertex.varyings.size(), place + 1));
    vertex.varyings[place] = value[i];
  }
}

}  // namespace

std::vector<hw::Vector> Cpu::evaluate_constants(const CompiledProgram& program) {
  run(program.constants, 1);
  return outputs_[0];
}

std::vector<hw::Vertex> Cpu::shade_vertices(const CompiledProgram& program, unsigned count) {
  if (!program.vertex) throw ir::Error::invalid("the program has no vertex stage");
  run(*program.vertex, count);
  std::vector<hw::Vertex> vertices(count);
  for (unsigned v = 0; v < count; ++v) {
    for (size_t i = 0; const ir::Varying& output : shader().interface.outputs)
      store(vertices[v], output, outputs_[v][i++]);
  }
  return vertices;
}

void Cpu::run(const ir::Shader& shader, unsigned invocations) {
  shader_ = &shader;
  outputs_.assign(invocations, Outputs(shader.interface.outputs.size()));
  if (!ir::interpret(shader, invocations, *this).finished)
    throw ir::Error::over_limit("the vertex shader runs for too long");
}

// The fragment stage holds integers as floats.
void Cpu::output(unsigned invocation, uint32_t output, unsigned component, uint64_t bits) {
  const ir::Type type = shader_->interface.outputs[output].type.scalar();
  outputs_[invocation][output][component] = type.is_float()
                                                ? static_cast<float>(ir::to_double(bits, type))
                                                : static_cast<float>(ir::to_signed(bits, type));
}

}  // namespace genslc::backend::i915
