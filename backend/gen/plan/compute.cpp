#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/plan/stage_plan.h"

namespace genslc::backend {

using namespace ir;

// The hardware gives a thread no invocation ids. They depend only on the workgroup's shape, so
// they are worked out here and pushed, and cost the kernel nothing.
void plan_compute(StagePlan& plan) {
  plan.state.stage = gen::Stage::compute;
  const isa::Limits& limits = plan.options.target->limits;
  const auto [x, y, z] = plan.shader.interface.modes.workgroup_size;
  const unsigned most_invocations = std::min(limits.threads_per_group * plan.widest_simd, 1024U);
  if (std::min({x, y, z}) == 0 || std::max({x, y, z}) > most_invocations ||
      x * y * z > most_invocations) {
    throw Error::over_limit(
        fmt::format("a workgroup must have 1 to {} invocations", most_invocations));
  }

  for (Inst inst : plan.shader.code) {
    if (!plan.uses.is_live(inst)) continue;
    plan.state.compute.uses_barrier |= inst.is(Op::barrier);
    if (accesses_memory(inst.op()) && plan.shader.resource(inst).kind == ResourceKind::shared) {
      const uint32_t size = plan.shader.resource(inst).size;
      if (size > limits.shared_bytes) {
        throw Error::over_limit(
            fmt::format("shared variables need more than {} bytes", limits.shared_bytes),
            inst.location());
      }
      plan.state.compute.shared_bytes = std::max(std::bit_ceil(size), 1024U);
    }
    if (!inst.is(Op::load_system) || plan.shader.layout) continue;
    const InputPlan::PerThread wanted{static_cast<SystemValue>(inst.index()), inst.detail()};
    const bool is_per_thread = wanted.value == SystemValue::local_invocation_id ||
                               wanted.value == SystemValue::local_invocation_index ||
                               wanted.value == SystemValue::subgroup_id;
    if (is_per_thread && std::ranges::count(plan.inputs.per_thread, wanted) == 0)
      plan.inputs.per_thread.push_back(wanted);
  }
}

std::vector<uint16_t> StagePlan::per_thread_data(unsigned simd) const {
  const auto [width, height, depth] = shader.interface.modes.workgroup_size;
  const unsigned words = std::max(simd, options.target->registers.bytes / 2);  // Whole registers.
  std::vector<uint16_t> data;
  for (unsigned first = 0; first < width * height * depth; first += simd) {
    for (const InputPlan::PerThread& entry : inputs.per_thread) {
      for (unsigned index = first; index < first + words; ++index) {
        const std::array id = {index % width, index / width % height, index / width / height};
        if (entry.value == SystemValue::local_invocation_id)
          data.push_back(id[entry.component]);
        else
          data.push_back(entry.value == SystemValue::subgroup_id ? first / simd : index);
      }
    }
  }
  return data;
}

}  // namespace genslc::backend
