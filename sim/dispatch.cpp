#include "sim/dispatch.h"

#include "sim/eu/group.h"

namespace genslc::sim {
namespace {

void fill_payload(Thread& thread, unsigned index, std::array<uint32_t, 3> group_id) {
  using namespace gen::thread_header;
  const gen::LaunchState& state = thread.shader.state;
  for (unsigned axis = 0; axis < 3; ++axis)
    thread.registers.set(offset::of(0, group_id_dwords[axis]), group_id[axis]);
  thread.registers.set(offset::of(0, barrier_dword), token::barrier_id | token::beside_barrier_id);
  if (thread.target.has(isa::Capability::erratum_shared_memory_index))
    thread.registers.set(offset::of(0), token::shared_memory_index << 24);
  const unsigned own = state.compute.per_thread_registers;
  thread.load_constants(thread.payload.per_thread_constants, own,
                        state.push_registers + index * own);
}

void run_group(const Shader& shader, std::array<uint32_t, 3> id, const Options& options) {
  const gen::ComputeState& state = shader.state.compute;
  const Kernel& kernel = *shader.kernels.front();
  const Trace& trace = options.trace;
  const bool traced = trace.on_step && trace.stage == gen::Stage::compute && trace.position == id;

  Group group;
  group.shared.reset(state.shared_bytes);
  for (unsigned i = 0; i < state.threads_per_group; ++i) {
    const uint32_t mask = i + 1 == state.threads_per_group ? state.last_thread_mask : ~0u;
    Thread& thread = group.add(shader, options, mask & low_bits(kernel.simd()));
    fill_payload(thread, i, id);
    if (traced && trace.invocation / kernel.simd() == i)
      thread.trace(trace.invocation % kernel.simd());
  }
  group.run();
}

}  // namespace

void dispatch(const Shader& shader, std::array<uint32_t, 3> groups, const Options& options) {
  require_one_kernel(shader, gen::Stage::compute);
  for (uint32_t z = 0; z < groups[2]; ++z)
    for (uint32_t y = 0; y < groups[1]; ++y)
      for (uint32_t x = 0; x < groups[0]; ++x) run_group(shader, {x, y, z}, options);
}

}  // namespace genslc::sim
