// Kernels and their bindings, and the state of a compute dispatch.
#include <bitset>

#include "isa/gen/messages.h"
#include "sim/batch/older_state.h"

namespace genslc::sim::batch {
namespace {

constexpr unsigned max_samplers = 32;

struct SurfaceUse {
  std::bitset<256> named, render_targets;
  bool computed = false;  // Some descriptor is made at run time.
  bool sampled = false;
};

SurfaceUse surfaces_used_by(const Shader& shader) {
  using gen::Unit;
  SurfaceUse use;
  for (const auto& kernel : shader.kernels) {
    for (const gen::Instruction& in : kernel->listing().instructions) {
      const Unit unit = in.message.unit;
      if (unit == Unit::null || unit == Unit::urb || unit == Unit::gateway ||
          unit == Unit::thread_spawner || unit == Unit::pixel_interpolator)
        continue;
      const uint8_t surface = in.message.descriptor;
      const gen::DecodedMessage message = decode_message(kernel->target(), in.message);
      const bool is_fence = holds_alternative<gen::MemoryFence>(message);
      use.computed |= in.descriptor_in_register;
      use.sampled |= unit == Unit::sampler;
      if (!in.descriptor_in_register && !is_fence && !holds_alternative<gen::ScratchBlock>(message))
        use.named.set(surface);
      if (holds_alternative<gen::RenderTargetWrite>(message) ||
          holds_alternative<gen::RenderTargetRead>(message))
        use.render_targets.set(surface);
    }
  }
  return use;
}

uint64_t binding_table_address(const Context& context, uint32_t pointer) {
  const Words& state = context[Command::binding_pool];
  if (!state.has(pool::enabled)) return context.surface_base + pointer;
  const auto mode = context.registers.find(pool::mode_register);
  const bool is_wide = mode != context.registers.end() && (mode->second & pool::wide_pointers);
  return state.address(1, 12) + pointer * (is_wide ? 8 : 1);
}

uint32_t shared_bytes(const Context& context, unsigned code) {
  return code == 0 ? 0 : context.dialect.shared_size_is_linear ? 4096 * code : 512u << code;
}

}  // namespace

void load_kernel(const Context& context, Shader& shader, uint64_t offset, unsigned simd) {
  const std::span<uint8_t> code = context.memory.from(context.instruction_base + offset);
  const size_t size = gen::kernel_size(context.target, code);
  shader.kernels.push_back(std::make_shared<Kernel>(context.target, code.first(size), simd));
}

void bind(const Context& context, Shader& shader, const Tables& tables) {
  const SurfaceUse use = surfaces_used_by(shader);
  for (unsigned index = 0; index < context.target.limits.binding_table_entries; ++index) {
    if (!use.named[index] && !(use.computed && index < tables.surface_count)) continue;
    const uint32_t entry =
        context.memory.read(binding_table_address(context, tables.bindings) + index * 4, 1)[0];
    const Words state =
        context.dialect.is_restated
            ? older::restate_surface(
                  context,
                  context.memory.read(context.surface_base + (entry & ~31u), older::surface_dwords))
            : context.memory.read(context.surface_base + (entry & ~63u), surface_state::dwords);
    shader.surfaces.resize(index + 1);
    shader.surfaces[index] = decode_surface(context, state, use.render_targets[index]);
  }
  shader.sampler_count_field = tables.sampler_groups;
  // The count is only a hint for prefetching, and 0 asks for none.
  const bool is_counted =
      tables.sampler_groups > 0 && tables.sampler_groups < 4 && !context.dialect.is_restated;
  const unsigned samplers = !use.sampled ? 0
                            : is_counted ? tables.sampler_groups * 4
                                         : max_samplers;
  for (unsigned index = 0; index < samplers; ++index) {
    const uint32_t offset = tables.samplers + index * sampler_state::dwords * 4;
    if (context.memory.from(context.dynamic_base + offset).empty()) break;
    shader.samplers.push_back(
        decode_sampler(context, context.dynamic_state(offset, sampler_state::dwords)));
  }
  shader.state.binding_table_entries = shader.surfaces.size();
  shader.state.sampler_count = shader.samplers.size();
  shader.state.writes_memory = true;  // Not every stage has a field for this.
  shader.memory_at = [&memory = context.memory](uint64_t address) { return memory.from(address); };
}

uint32_t scratch_bytes(const Words& state, unsigned dword) {
  return state.address(dword, 10) ? 1024 << (state[dword] & 15) : 0;
}

Dispatch decode_dispatch(const Context& context, const Words& command) {
  namespace id = interface_descriptor;
  refuse(command.has(launch::predicated), "predicated dispatches");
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
       {descriptor.in_place(id::bindings), descriptor[id::surfaces],
        descriptor.in_place(id::samplers), descriptor[id::sampler_groups]});

  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto loaded = context.registers.find(walker::group_count_registers + axis * 4);
    const bool is_indirect = command.has(launch::indirect) && loaded != context.registers.end();
    dispatch.groups[axis] = is_indirect ? loaded->second : command[walker::group_counts[axis]];
  }
  return dispatch;
}

}  // namespace genslc::sim::batch
