#include "driver/tessellation.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/state_uniforms.h"

namespace genslc::driver {
namespace {

using namespace ir;

template <class Mode>
void share(Mode& one, Mode& other, std::string_view name) {
  if (one != Mode{} && other != Mode{} && one != other)
    throw Error::invalid(fmt::format("the tessellation stages disagree on the {}", name));
  one = other = one != Mode{} ? one : other;
}

// Returns how many vertices the evaluation stage can read, for when the size of the patch is not
// known.
uint32_t vertices_read_by(const Shader& evaluation) {
  uint64_t count = 1;
  for (Inst inst : evaluation.code) {
    if (!inst.is(Op::load_vertex_input)) continue;
    const Inst vertex = inst.operand(0);
    count = std::max<uint64_t>(count, vertex.is_literal() ? vertex.bits() + 1 : UINT32_MAX);
  }
  return std::min<uint64_t>(count, gen::max_patch_vertices);
}

void copy_default_levels(Builder& b, Interface& interface, Builtin builtin, Member levels) {
  for (uint32_t i = 0; i < levels.type.rows; ++i) {
    const Value level =
        b.emit(Op::load_constant, Type::f32, {b.i32(0), b.i32(levels.offset + int64_t{4} * i)});
    b.emit(Op::store_patch_output, Type::none, {b.i32(0), level},
           {static_cast<uint32_t>(interface.outputs.size())});
    interface.outputs.push_back({.name = fmt::format("{}[{}]", levels.name, i),
                                 .builtin = builtin,
                                 .location = static_cast<int32_t>(i),
                                 .per_patch = true});
  }
  interface.resources[0].members.push_back(std::move(levels));
}

Shader pass_through_control(const Shader& evaluation, const backend::PipelineKey& key) {
  const bool knows_size = key.patch_vertices != 0;
  Shader control{
      {{.stage = Stage::tess_control,
        .output_vertices = knows_size ? key.patch_vertices : vertices_read_by(evaluation)}}};
  Interface& interface = control.interface;
  Builder b;
  const Value own = b.emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::invocation_id)});
  if (!knows_size) {
    b.begin_if(b.ult(
        own, b.emit(Op::load_system, Type::i32, {}, {uint32_t(SystemValue::patch_vertices)})));
  }
  for (const Varying& varying : evaluation.interface.inputs) {
    if (varying.per_patch) continue;
    const auto index = static_cast<uint32_t>(interface.inputs.size());
    interface.inputs.push_back(varying);
    interface.outputs.push_back(varying);
    for (uint32_t c = 0; c < varying.type.rows; ++c) {
      const Value value = b.emit(Op::load_vertex_input, varying.type.scalar(), {own}, {index, c});
      b.emit(Op::store_patch_output, Type::none, {own, value}, {index, c});
    }
  }
  if (!knows_size) b.end();
  interface.resources.push_back(
      {.name = std::string(loose_uniforms_name), .kind = ResourceKind::push_constants, .size = 24});
  copy_default_levels(b, interface, Builtin::tess_level_outer,
                      {std::string(default_outer_levels_uniform), Type::f32.vector(4)});
  copy_default_levels(
      b, interface, Builtin::tess_level_inner,
      {std::string(default_inner_levels_uniform), Type::f32.vector(2), NumberKind::floating, 16});
  control.code = b.finish();
  return control;
}

void share_modes(Shader* control, Shader* evaluation, const backend::PipelineKey& key) {
  if (key.patch_vertices > gen::max_patch_vertices)
    throw Error::over_limit(fmt::format("a patch has 1 to {} vertices", gen::max_patch_vertices));
  Modes absent;
  Modes& first = control != nullptr ? control->interface.modes : absent;
  Modes& second = evaluation != nullptr ? evaluation->interface.modes : absent;
  share(first.output_vertices, second.output_vertices, "number of vertices");
  share(first.primitive, second.primitive, "primitive");
  share(first.spacing, second.spacing, "spacing");
  share(first.winding, second.winding, "winding");
  share(first.point_mode, second.point_mode, "point mode");
  if (control != nullptr && first.output_vertices == 0)
    throw Error::invalid("the control stage has no number of output vertices");

  if (first.primitive == Primitive::unknown) first.primitive = second.primitive = key.patch_domain;
  if (evaluation != nullptr) {
    if (second.primitive == Primitive::unknown)
      throw Error::invalid("the evaluation stage has no primitive");
    second.input_vertices =
        second.output_vertices != 0 ? second.output_vertices : key.patch_vertices;
  }
  first.input_vertices = key.patch_vertices;
}

}  // namespace

void complete_tessellation(std::vector<Shader>& shaders, std::vector<std::string>& names,
                           const backend::PipelineKey& key) {
  const auto find = [&](Stage stage) {
    const auto found = std::ranges::find(shaders, stage, &Shader::stage);
    return found == shaders.end() ? nullptr : &*found;
  };
  const bool lacks_control = shaders.size() > 1 && shaders[0].stage() == Stage::vertex &&
                             shaders[1].stage() == Stage::tess_evaluation;
  if (lacks_control) {
    shaders.insert(shaders.begin() + 1, pass_through_control(shaders[1], key));
    names.insert(names.begin() + 1, std::string(names[1]));
  }
  Shader* control = find(Stage::tess_control);
  Shader* evaluation = find(Stage::tess_evaluation);
  if (control == nullptr && evaluation == nullptr) return;
  if (evaluation == nullptr && control != &shaders.back())
    throw Error::invalid("tessellation control needs an evaluation stage after it");
  share_modes(control, evaluation, key);
  if (lacks_control) evaluation->interface.modes.input_vertices = key.patch_vertices;
}

}  // namespace genslc::driver
