#include "tools/genslc-run/check/varyings.h"

#include "tools/genslc-run/check/scene.h"

namespace genslc::tools {
namespace {

using ir::Builtin;
using ir::Stage;

bool feeds(const ir::Varying& output, const ir::Varying& input, unsigned component) {
  if (output.builtin != input.builtin || output.per_patch != input.per_patch) return false;
  if (input.builtin != Builtin::none) return output.location == input.location;
  if (output.location != ir::unassigned && input.location != ir::unassigned) {
    return output.location == input.location &&
           input.component + component - output.component < output.type.rows;
  }
  if (input.name == "gl_Color") return output.name == "gl_FrontColor";
  if (input.name == "gl_SecondaryColor") return output.name == "gl_FrontSecondaryColor";
  return output.name == input.name && component < output.type.rows;
}

}  // namespace

unsigned ReferenceVaryings::invocations() const {
  switch (modes().stage) {
    case Stage::tess_control: return modes().output_vertices;
    case Stage::geometry: return Scene::primitives(modes()) * modes().invocations;
    case Stage::fragment: return Scene::pixels;
    default: return Scene::vertices;
  }
}

unsigned ReferenceVaryings::output_vertices() const {
  return invocations() * (modes().stage == Stage::geometry ? modes().output_vertices : 1);
}

std::vector<unsigned> ReferenceVaryings::vertices_written() {
  std::vector<unsigned> vertices;
  for (unsigned i = 0; i < output_vertices(); ++i) {
    if (modes().stage != Stage::geometry || outcome_[vertex_streams][i].bits != not_emitted)
      vertices.push_back(i);
  }
  return vertices;
}

bool ReferenceVaryings::begin_stage(const ir::Shader& shader) {
  if (shader_ != nullptr) produced_ = vertices_written();
  producer_ = shader_;
  shader_ = &shader;
  if (producer_ != nullptr && produced_.empty()) return false;
  outputs_.clear();
  for (const ir::Varying& output : shader.interface.outputs) {
    outputs_.push_back(&outcome_[output_label(shader.stage(), output)]);
    outputs_.back()->resize(size_t{output.per_patch ? 1 : output_vertices()} * output.type.rows);
  }
  if (shader.stage() == Stage::geometry) {
    strips_.resize(invocations());
    outcome_[vertex_streams].assign(output_vertices(), Cell::of(not_emitted, ir::Type::i32));
    outcome_[strip_starts].resize(output_vertices());
  }
  return true;
}

Cell ReferenceVaryings::input(const ir::Varying& input, unsigned vertex, unsigned component) {
  if (producer_ == nullptr ||
      (input.builtin == Builtin::primitive_id && producer_->stage() != Stage::geometry))
    return Cell::of(world_.input(input, vertex, component), input.type.scalar());
  for (const ir::Varying& output : producer_->interface.outputs) {
    if (!feeds(output, input, component)) continue;
    const size_t first = size_t{produced_[vertex % produced_.size()]} * output.type.rows;
    const Cell& cell = outcome_[output_label(producer_->stage(), output)].at(
        first + input.component + component - output.component);
    if (cell.state == Cell::State::present) return cell;
  }
  return {};
}

Cell ReferenceVaryings::vertex_input(unsigned invocation, ir::Inst load, uint64_t vertex) {
  const ir::Varying& varying = shader_->interface.inputs[load.index()];
  // A domain has only some of the tessellation levels, and the others read as unwritten.
  const unsigned outer_levels = modes().primitive == ir::Primitive::quads       ? 4
                                : modes().primitive == ir::Primitive::triangles ? 3
                                                                                : 2;
  const unsigned level = varying.location + (varying.builtin == Builtin::tess_level_inner ? 2 : 0);
  if (vertex >= modes().input_vertices || (is_tess_level(varying.builtin) && level >= outer_levels))
    return {};
  const unsigned first = modes().stage == Stage::geometry ? invocation / modes().invocations : 0;
  return input(varying, first + vertex, load.detail());
}

Cell* ReferenceVaryings::output(uint64_t vertex, uint32_t index, unsigned component) {
  std::vector<Cell>& cells = *outputs_[index];
  const uint64_t at = vertex * shader_->interface.outputs[index].type.rows + component;
  return at < cells.size() ? &cells[at] : nullptr;
}

Cell* ReferenceVaryings::own_output(unsigned invocation, uint32_t index, unsigned component) {
  if (modes().stage != Stage::geometry) return output(invocation, index, component);
  const unsigned emitted = strips_[invocation].emitted;
  if (emitted == modes().output_vertices) return nullptr;
  return output(invocation * modes().output_vertices + emitted, index, component);
}

void ReferenceVaryings::emit_vertex(unsigned invocation, uint32_t stream) {
  Strip& strip = strips_[invocation];
  if (strip.emitted == modes().output_vertices) return;
  const unsigned vertex = invocation * modes().output_vertices + strip.emitted++;
  outcome_[vertex_streams][vertex].bits = stream;
  outcome_[strip_starts][vertex] = Cell::of(strip.is_open ? 0 : 1, ir::Type::boolean);
  strip.is_open = true;
}

}  // namespace genslc::tools
