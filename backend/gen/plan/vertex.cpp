#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "backend/gen/plan/stage_plan.h"

namespace genslc::backend {
namespace {

using namespace ir;

constexpr unsigned most_distances = 8;

VertexAttribute attribute_of(const Varying& input) {
  using Kind = VertexAttribute::Kind;
  return {input.component < max_rows ? Kind::input : Kind::input_upper,
          static_cast<uint32_t>(input.location)};
}

// The vertex element that a load reads, if it reads one.
std::optional<VertexAttribute> attribute_read_by(const Shader& shader, Inst load) {
  if (load.is(Op::load_input)) return attribute_of(shader.interface.inputs[load.index()]);
  if (!load.is(Op::load_system)) return std::nullopt;
  switch (static_cast<SystemValue>(load.index())) {
    case SystemValue::draw_id:
    case SystemValue::base_vertex: return VertexAttribute{VertexAttribute::Kind::draw_id};
    case SystemValue::first_vertex:
    case SystemValue::base_instance:
    case SystemValue::vertex_id_from_zero:
    case SystemValue::instance_id: return VertexAttribute{VertexAttribute::Kind::draw_parameters};
    default: return std::nullopt;
  }
}

void plan_input(StagePlan& plan, Inst load, uint8_t element) {
  const Varying& input = plan.shader.interface.inputs[load.index()];
  for (unsigned c = 0; c < max_rows; ++c)
    plan.inputs.places[load.index()][c] = 4 * element + input.component % max_rows + c;
}

void plan_draw_value(StagePlan& plan, SystemValue value, uint8_t element) {
  const bool is_with_draw_id = value == SystemValue::draw_id || value == SystemValue::base_vertex;
  (is_with_draw_id ? plan.inputs.draw_id : plan.inputs.draw_parameters) = element;
  if (value == SystemValue::vertex_id_from_zero) plan.state.vertex.vertex_id = {true, element, 2};
  if (value == SystemValue::instance_id) plan.state.vertex.instance_id = {true, element, 3};
}

void plan_attributes(StagePlan& plan) {
  Location last_read;
  for (Inst inst : plan.shader.code) {
    const std::optional<VertexAttribute> attribute = attribute_read_by(plan.shader, inst);
    if (!attribute || !plan.uses.is_live(inst)) continue;
    const std::optional<unsigned> element = plan.layout.find(*attribute);
    if (!element)
      throw Error::invalid("the layout has no vertex element for this input", inst.location());
    if (inst.is(Op::load_input)) {
      plan_input(plan, inst, *element);
      last_read = inst.location();
    } else {
      plan_draw_value(plan, static_cast<SystemValue>(inst.index()), *element);
    }
  }
  const unsigned limit = plan.options.target->limits.vertex_attributes;
  if (plan.layout.attributes.size() > limit)
    throw Error::over_limit(fmt::format("the shader reads more than {} vertex attributes", limit),
                            last_read);
}

}  // namespace

std::vector<VertexAttribute> attributes_read(const ShaderFacts& facts) {
  std::vector<VertexAttribute> attributes;
  for (Inst inst : facts.shader.code) {
    const std::optional<VertexAttribute> attribute = attribute_read_by(facts.shader, inst);
    if (attribute && facts.uses.is_live(inst) && std::ranges::count(attributes, *attribute) == 0)
      attributes.push_back(*attribute);
  }
  // The draw parameters come last, or Ice Lake may lose the instance id when it preempts a draw.
  std::ranges::sort(attributes, {}, [](const VertexAttribute& attribute) {
    using enum VertexAttribute::Kind;
    return std::tuple(attribute.kind == draw_parameters, attribute.kind == draw_id,
                      attribute.location, attribute.kind == input_upper);
  });
  return attributes;
}

std::optional<unsigned> InputPlan::place_of(SystemValue value) const {
  switch (value) {
    case SystemValue::first_vertex: return 4 * draw_parameters;
    case SystemValue::base_instance: return 4 * draw_parameters + 1;
    case SystemValue::vertex_id_from_zero: return 4 * draw_parameters + 2;
    case SystemValue::instance_id: return 4 * draw_parameters + 3;
    case SystemValue::draw_id: return 4 * draw_id;
    case SystemValue::base_vertex: return 4 * draw_id + 1;
    default: return std::nullopt;
  }
}

unsigned plan_vertex_outputs(StagePlan& plan) {
  const unsigned locations = plan.options.target->limits.fragment_attributes;
  const unsigned slots = plan.urb.output_vertex_slots();
  if (slots > plan.urb.most_vertex_slots())
    throw Error::over_limit(fmt::format("the outputs need more than {} locations", locations));

  gen::VertexOutputs& state = plan.state.outputs;
  for (const Varying& output : plan.shader.interface.outputs) {
    state.writes_point_size |= output.builtin == Builtin::point_size;
    if (!output.is_distance()) continue;
    const unsigned distance = output.component + output.location;
    if (distance >= most_distances) throw Error::over_limit("more than 8 clip and cull distances");
    (output.builtin == Builtin::clip_distance ? state.clip_distance_mask
                                              : state.cull_distance_mask) |= 1 << distance;
  }
  return slots;
}

void plan_vertex(StagePlan& plan) {
  plan.state.stage = gen::Stage::vertex;
  plan_attributes(plan);
  const size_t attributes = plan.layout.attributes.size();
  // The hardware reads at least one pair.
  plan.state.vertex.read_length = std::max<size_t>((attributes + 1) / 2, 1);
  plan.state.vertex.entry_size = (std::max<size_t>(attributes, plan_vertex_outputs(plan)) + 3) / 4;
}

}  // namespace genslc::backend
