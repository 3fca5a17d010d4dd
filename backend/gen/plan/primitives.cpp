// The launch state of the stages that see a whole patch or primitive.

#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/plan/stage_plan.h"
#include "passes/analysis/integer_range.h"
#include "passes/rewriter.h"

namespace genslc::backend {
namespace {

using namespace ir;

constexpr unsigned largest_entry = 512;           // In 64 bytes.
constexpr unsigned most_dual_object_inputs = 72;  // In registers.

uint16_t checked_entry_size(unsigned size) {
  if (size > largest_entry) {
    throw Error::over_limit(
        fmt::format("the outputs of one primitive need more than {} bytes", 64 * largest_entry));
  }
  return size;
}

// Lowering leaves a load_vertex_input only where it is to be pushed. This finds the pairs of slots
// that cover them all.
void plan_pushed_inputs(const StagePlan& plan, uint8_t& read_offset, uint8_t& read_length) {
  unsigned first = ~0U;
  unsigned end = 0;
  for (Inst inst : plan.shader.code) {
    if (!inst.is(Op::load_vertex_input) || !plan.uses.is_live(inst)) continue;
    const unsigned pair = plan.urb.of_input(inst, inst.operand(0).bits()).value() / 8;
    first = std::min(first, pair);
    end = std::max(end, pair + 1);
  }
  if (end == 0) return;
  if (plan.urb.is_fixed()) first = 0;
  read_offset = first;
  read_length = end - first;
}

gen::TessellatorOutput tessellator_output(const Modes& modes) {
  using enum gen::TessellatorOutput;
  if (modes.point_mode) return points;
  if (modes.primitive == Primitive::lines) return lines;
  return modes.winding == Winding::clockwise ? clockwise : counter_clockwise;
}

bool reads_primitive_id(const StagePlan& plan) {
  return passes::contains(plan.shader.code, [&](Inst inst) {
    return plan.uses.is_live(inst) && inst.is(Op::load_system) &&
           inst.index() == uint32_t(SystemValue::primitive_id);
  });
}

unsigned count_indexed_handles(const StagePlan& plan) {
  passes::IntegerRanges ranges(plan.shader.code, plan.shader.interface.modes);
  bool is_indexed = false;
  uint64_t last = 0;
  for (Inst inst : plan.shader.code) {
    if (!inst.is(Op::own_input_handle) || !plan.uses.is_live(inst)) continue;
    is_indexed |= !inst.operand(0).is_literal();
    last = std::max(last, ranges[inst.operand(0)].unsigned_high(Type::i32));
  }
  return is_indexed ? std::min<uint64_t>(last + 1, plan.options.key.most_patch_vertices()) : 0;
}

}  // namespace

void plan_tess_control(StagePlan& plan) {
  const Modes& modes = plan.shader.interface.modes;
  for (const Varying& output : plan.shader.interface.outputs) {
    const unsigned slots = output.per_patch ? modes.patch_slots : modes.vertex_slots;
    if (std::ranges::max(output.places) >= static_cast<int32_t>(4 * slots))
      throw Error::over_limit(fmt::format("the location of '{}' is too high", output.name));
  }
  plan.state.stage = gen::Stage::tess_control;
  const unsigned per_thread = plan.urb.invocations_per_thread();
  plan.state.tess_control = {
      uint8_t((modes.output_vertices + per_thread - 1) / per_thread),
      checked_entry_size((plan.urb.patch_slots(modes.output_vertices) + 3) / 4),
      uint8_t(plan.options.key.most_patch_vertices())};
  if (!plan.urb.has_patch_per_lane()) return;
  plan.state.tess_control.includes_primitive_id = reads_primitive_id(plan);
  plan.inputs.indexed_handles = count_indexed_handles(plan);
}

void plan_tess_evaluation(StagePlan& plan) {
  const Modes& modes = plan.shader.interface.modes;
  plan.state.stage = gen::Stage::tess_evaluation;
  gen::TessEvaluationState& state = plan.state.tess_evaluation;
  state = {.domain = plan.urb.domain(),
           .partitioning =
               modes.spacing == Spacing::fractional_odd    ? gen::Partitioning::fractional_odd
               : modes.spacing == Spacing::fractional_even ? gen::Partitioning::fractional_even
                                                           : gen::Partitioning::equal,
           .output = tessellator_output(modes),
           .computes_w = modes.primitive == Primitive::triangles,
           .entry_size = uint8_t((plan_vertex_outputs(plan) + 3) / 4)};
  plan_pushed_inputs(plan, state.read_offset, state.read_length);
}

void plan_geometry(StagePlan& plan) {
  plan.state.stage = gen::Stage::geometry;
  plan_vertex_outputs(plan);
  gen::GeometryState& state = plan.state.geometry = plan.urb.geometry_state();
  checked_entry_size(state.entry_size);
  plan_pushed_inputs(plan, state.read_offset, state.read_length);
  if (plan.urb.is_vec4()) {
    state.read_length = std::max<uint8_t>(state.read_length, 1);
    const unsigned registers = state.input_vertices * state.read_length * 2;
    if (state.dispatch == gen::GeometryDispatch::dual_object && registers > most_dual_object_inputs)
      state.dispatch = gen::GeometryDispatch::single;
  }
  state.includes_primitive_id = reads_primitive_id(plan);
  state.includes_vertex_handles =
      state.read_length == 0 || passes::contains(plan.shader.code, [&](Inst inst) {
        return plan.uses.is_live(inst) &&
               (inst.is(Op::input_handle) || inst.is(Op::own_input_handle));
      });
}

}  // namespace genslc::backend
