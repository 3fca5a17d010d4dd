#include "sim/dispatch.h"

#include <utility>

#include "sim/eu/group.h"

namespace genslc::sim {
namespace {

using GroupId = std::array<uint32_t, 3>;

// These limits apply when weak memory is simulated.
constexpr size_t most_resident_groups = 16;
constexpr unsigned longest_turn = 12;

void fill_payload(Thread& thread, unsigned index, GroupId group_id) {
  using namespace gen::thread_header;
  const gen::LaunchState& state = thread.shader.state;
  for (unsigned axis = 0; axis < 3; ++axis)
    thread.registers.set(thread.offset_of(0, group_id_dwords[axis]), group_id[axis]);
  thread.registers.set(thread.offset_of(0, barrier_dword),
                       token::barrier_id | token::beside_barrier_id);
  if (thread.target.has(isa::Erratum::shared_memory_index))
    thread.registers.set(thread.offset_of(0), token::shared_memory_index << 24);
  const unsigned own = state.compute.per_thread_registers;
  thread.load_constants(thread.payload.per_thread_constants, own,
                        state.push_registers + index * own);
}

void start_group(Group& group, const Shader& shader, GroupId id, const Options& options,
                 WeakMemory* memory = nullptr) {
  const gen::ComputeState& state = shader.state.compute;
  const Kernel& kernel = *shader.kernels.front();
  const Trace& trace = options.trace;
  const bool traced = trace.on_step && trace.stage == gen::Stage::compute && trace.position == id;

  group.shared.reset(state.shared_bytes);
  for (unsigned i = 0; i < state.threads_per_group; ++i) {
    const uint32_t mask = i + 1 == state.threads_per_group ? state.last_thread_mask : ~0u;
    Thread& thread = group.add(shader, options, mask & low_bits(kernel.simd()),
                               {.weak_memory = memory ? &memory->add_view() : nullptr});
    fill_payload(thread, i, id);
    if (traced && trace.invocation / kernel.simd() == i)
      thread.trace(trace.invocation % kernel.simd());
  }
}

void run_alone(const Shader& shader, GroupId id, const Options& options) {
  Group group;
  start_group(group, shader, id, options);
  group.run();
}

void run_interleaved(const Shader& shader, std::span<const GroupId> ids, const Options& options,
                     std::mt19937_64& random) {
  WeakMemory memory(random);
  std::vector<Group> groups(ids.size());
  for (size_t i = 0; i < ids.size(); ++i) start_group(groups[i], shader, ids[i], options, &memory);
  while (!std::ranges::all_of(groups, &Group::has_ended)) {
    for (Group& group : groups) {
      if (!group.has_ended()) group.take_turns([&] { return 1 + random() % longest_turn; });
    }
    memory.drain_some();
  }
  memory.drain_all();
}

}  // namespace

void dispatch(const Shader& shader, std::array<uint32_t, 3> groups, const Options& options) {
  require_one_kernel(shader, gen::Stage::compute);
  std::mt19937_64 random(options.weak_memory_seed.value_or(0));
  std::vector<GroupId> resident;
  const auto start = [&](GroupId id) {
    if (!options.weak_memory_seed) return run_alone(shader, id, options);
    resident.push_back(id);
    if (resident.size() == most_resident_groups)
      run_interleaved(shader, std::exchange(resident, {}), options, random);
  };
  for (uint32_t z = 0; z < groups[2]; ++z)
    for (uint32_t y = 0; y < groups[1]; ++y)
      for (uint32_t x = 0; x < groups[0]; ++x) start({x, y, z});
  run_interleaved(shader, resident, options, random);
}

}  // namespace genslc::sim
