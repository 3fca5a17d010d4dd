#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/plan/stage_plan.h"

namespace genslc::backend {
namespace {

using namespace ir;

constexpr unsigned most_distances = 8;

int32_t half_location(const Varying& input) {
  return 2 * input.location + (input.component < max_rows ? 0 : 1);
}

void plan_attributes(StagePlan& plan) {
  const std::vector<Varying>& inputs = plan.shader.interface.inputs;
  std::vector<int32_t> locations;
  uint32_t system_values = 0;
  Location last_read;
  for (Inst inst : plan.shader.code) {
    if (!plan.uses.is_live(inst)) continue;
    if (inst.is(Op::load_input)) {
      locations.push_back(half_location(inputs[inst.index()]));
      last_read = inst.location();
    }
    if (inst.is(Op::load_system)) system_values |= 1U << inst.index();
  }
  std::ranges::sort(locations);
  locations.erase(std::unique(locations.begin(), locations.end()), locations.end());

  std::vector<VertexAttribute>& attributes = plan.layout.attributes;
  for (int32_t location : locations)
    attributes.push_back(
        {location % 2 == 0 ? VertexAttribute::Kind::input : VertexAttribute::Kind::input_upper,
         static_cast<uint32_t>(location / 2)});
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto attribute =
        std::ranges::lower_bound(locations, half_location(inputs[i])) - locations.begin();
    for (unsigned c = 0; c < max_rows; ++c)
      plan.inputs.places[i][c] = 4 * attribute + inputs[i].component % max_rows + c;
  }

  using enum SystemValue;
  const auto reads = [&](auto... values) {
    return ((system_values >> static_cast<unsigned>(values) & 1) | ...) != 0;
  };
  if (reads(draw_id, base_vertex)) {
    plan.inputs.draw_id = attributes.size();
    attributes.push_back({VertexAttribute::Kind::draw_id});
  }
  // This comes last, or Ice Lake may lose the instance id when it preempts a draw.
  if (reads(first_vertex, base_instance, vertex_id_from_zero, instance_id)) {
    const uint8_t attribute = plan.inputs.draw_parameters = attributes.size();
    attributes.push_back({VertexAttribute::Kind::draw_parameters});
    if (reads(vertex_id_from_zero)) plan.state.vertex.vertex_id = {true, attribute, 2};
    if (reads(instance_id)) plan.state.vertex.instance_id = {true, attribute, 3};
  }
  const unsigned limit = plan.options.target->limits.vertex_attributes;
  if (attributes.size() > limit)
    throw Error::over_limit(fmt::format("the shader reads more than {} vertex attributes", limit),
                            last_read);
}

}  // namespace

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
  const unsigned slots = plan.entries.output_vertex_slots();
  if (slots > plan.entries.first_varying_slot() + locations)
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
