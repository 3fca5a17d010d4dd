// Kernels, and the state of a compute dispatch.
#include "sim/batch/older_state.h"

namespace genslc::sim::batch {
namespace {

uint32_t shared_bytes(const Context& context, unsigned code) {
  return code == 0 ? 0 : context.dialect.shared_size_is_linear ? 4096 * code : 512u << code;
}

}  // namespace

void load_kernel(const Context& context, Shader& shader, uint64_t offset, unsigned simd) {
  const std::span<uint8_t> code = context.memory.from(context.instruction_base + offset);
  const size_t size = gen::kernel_size(context.target, code);
  shader.kernels.push_back(std::make_shared<Kernel>(context.target, code.first(size), simd));
}

uint32_t scratch_bytes(const Words& state, unsigned dword) {
  return state.address(dword, 10) ? 1024 << (state[dword] & 15) : 0;
}

Dispatch decode_dispatch(const Context& context, const Words& command) {
  namespace id = interface_descriptor;

  const uint32_t descriptors = context[Command::media_descriptors][3];
  Words descriptor =
      context.dynamic_state(descriptors + command[walker::descriptor] * id::dwords * 4, id::dwords);
  if (context.dialect.is_restated) descriptor = older::restate_interface_descriptor(descriptor);
  const unsigned simd = 8 << std::min(command[walker::width], 2u);

  Dispatch dispatch;
  Shader& shader = dispatch.shader;
  shader.state = {
      .stage = gen::Stage::compute,
      .push_registers = descriptor.byte(id::cross_thread_registers),
      .scratch_bytes = scratch_bytes(context[Command::media_vfe], 1),
      .alternate_float_mode = descriptor.has(id::alternate_floats),
      .compute = {.threads_per_group = static_cast<uint8_t>(command[walker::last_thread] + 1),
                  .last_thread_mask = command[walker::last_thread_mask],
                  .uses_barrier = descriptor.has(id::barrier),
                  .shared_bytes = shared_bytes(context, descriptor[id::shared_size]),
                  .per_thread_registers = descriptor.byte(id::per_thread_registers)}};
  shader.state.enable_width(context.target, simd);
  const Words& constants = context[Command::media_constants];
  shader.push_constants = context.dynamic_state(constants[3], constants[2] / 4).dwords;
  load_kernel(context, shader, descriptor.address(0, 6), simd);
  bind(context, shader,
       {descriptor.in_place(id::bindings), descriptor.in_place(id::samplers),
        descriptor[id::sampler_groups]});

  for (unsigned axis = 0; axis < 3; ++axis) {
    dispatch.groups[axis] = command.has(launch::indirect)
                                ? context.registers.read(mmio::group_counts + axis * 4)
                                : command[walker::group_counts[axis]];
  }
  return dispatch;
}

}  // namespace genslc::sim::batch
