#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/plan/stage_plan.h"

namespace genslc::backend {
namespace {

using namespace ir;

constexpr unsigned most_distances = 8;

void plan_attributes(StagePlan& plan) {
  const std::vector<Varying>& inputs = plan.shader.interface.inputs;
  std::vector<int32_t> locations;
  uint32_t system_values = 0;
  for (Inst inst : plan.shader.code) {
    if (!plan.uses.is_live(inst)) continue;
    if (inst.is(Op::load_input)) locations.push_back(inputs[inst.index()].location);
    if (inst.is(Op::load_system)) system_values |= 1U << inst.index();
  }
  std::ranges::sort(locations);
  locations.erase(std::unique(locations.begin(), locations.end()), locations.end());

  std::vector<VertexAttribute>& attributes = plan.layout.attributes;
  for (int32_t location : locations)
    attributes.push_back({VertexAttribute::Kind::input, static_cast<uint32_t>(location)});
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto attribute =
        std::ranges::lower_bound(locations, inputs[i].location) - locations.begin();
    for (unsigned c = 0; c < max_rows; ++c)
      plan.inputs.places[i][c] = 4 * attribute + inputs[i].component + c;
  }

  using enum SystemValue;
  const auto reads = [&](auto... values) {
    return ((system_values >> static_cast<unsigned>(values) & 1) | ...) != 0;
  };
  if (reads(first_vertex, base_instance, vertex_id_from_zero, instance_id)) {
    const uint8_t attribute = plan.inputs.draw_parameters = attributes.size();
    attributes.push_back({VertexAttribute::Kind::draw_parameters});
    if (reads(vertex_id_from_zero)) plan.state.vertex.vertex_id = {true, attribute, 2};
    if (reads(instance_id)) plan.state.vertex.instance_id = {true, attribute, 3};
  }
  if (reads(draw_id, base_vertex)) {
    plan.inputs.draw_id = attributes.size();
    attributes.push_back({VertexAttribute::Kind::draw_id});
  }
  const unsigned limit = plan.options.target->limits.vertex_attributes;
  if (attributes.size() > limit)
    throw Error::over_limit(fmt::format("the shader reads more than {} vertex attributes", limit));
}

}  // namespace

void plan_vertex(StagePlan& plan) {
  plan.state.stage = gen::Stage::vertex;
  plan_attributes(plan);
  gen::VertexState& state = plan.state.vertex;
  // The hardware reads at least one pair.
  state.read_length = std::max<size_t>((plan.layout.attributes.size() + 1) / 2, 1);

  const unsigned most_slots =
      plan.layout.first_varying_slot + plan.options.target->limits.fragment_attributes;
  unsigned slots =
      std::max<unsigned>(plan.layout.attributes.size(), plan.layout.first_varying_slot);
  for (const Varying& output : plan.shader.interface.outputs) {
    for (unsigned c = 0; c < output.type.rows; ++c) {
      if (const auto place = vertex_entry_place(output, c, plan))
        slots = std::max(slots, *place / 4 + 1);
    }
  }
  if (slots > most_slots) {
    throw Error::over_limit(fmt::format("the outputs need more than {} locations",
                                        most_slots - plan.layout.first_varying_slot));
  }
  state.entry_size = (slots + 3) / 4;

  for (Value value : plan.output_stores) {
    const Inst store = plan.shader.code[value];
    const Varying& output = plan.shader.interface.outputs[store.index()];
    plan.state.outputs.writes_point_size |= output.builtin == Builtin::point_size;
    if (output.builtin != Builtin::clip_distance && output.builtin != Builtin::cull_distance)
      continue;
    const unsigned distance =
        *vertex_entry_place(output, 0, plan) - 4 * gen::vue::clip_distance_slot;
    if (distance >= most_distances)
      throw Error::over_limit("more than 8 clip and cull distances", store.location());
    (output.builtin == Builtin::clip_distance ? plan.state.outputs.clip_distance_mask
                                              : plan.state.outputs.cull_distance_mask) |=
        1 << distance;
  }
}

}  // namespace genslc::backend
