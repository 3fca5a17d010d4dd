// The surfaces and samplers of a driver's shader. Nothing tells the hardware how long the tables
// are, so a state is decoded only when a message names it.
#include "isa/gen/messages.h"
#include "sim/batch/older_state.h"

namespace genslc::sim::batch {
namespace {

class TablesInMemory final : public StateTables {
 public:
  TablesInMemory(const Context& context, const Tables& tables)
      : context_(context), tables_(tables) {}

  Words state_in_table(unsigned index) const {
    const Memory& memory = context_.memory;
    const uint32_t entry = memory.read(table_address() + index * 4, 1)[0];
    if (!context_.dialect.is_restated)
      return memory.read(context_.surface_base + (entry & ~63u), surface_state::dwords);
    return older::restate_surface(
        context_, memory.read(context_.surface_base + (entry & ~31u), older::surface_dwords));
  }

  const Surface& surface(unsigned index) override {
    if (index >= context_.target.limits.binding_table_entries)
      throw Trap(fmt::format("binding table index {} is reserved", index));
    return remembered(surfaces_, index,
                      [&] { return decode_surface(context_, state_in_table(index), false); });
  }

  const Surface& bindless_surface(uint32_t handle) override {
    if (handle >= context_.bindless_surfaces)
      throw Trap(fmt::format("L1: the bindless handle {} is beyond the heap", handle));
    return remembered(bindless_surfaces_, handle, [&] {
      constexpr uint64_t dwords = surface_state::dwords;
      return decode_surface(
          context_, context_.memory.read(context_.bindless_base + handle * dwords * 4, dwords),
          false);
    });
  }

  uint32_t first_sampler() const override { return tables_.samplers; }

  const SamplerState& sampler(uint32_t offset) override {
    return remembered(samplers_, offset, [&] {
      return decode_sampler(context_, context_.dynamic_state(offset, sampler_state::dwords));
    });
  }

 private:
  template <class State>
  static const State& remembered(std::map<uint32_t, State>& states, uint32_t key, auto decode) {
    const auto found = states.find(key);
    return (found != states.end() ? found : states.emplace(key, decode()).first)->second;
  }

  uint64_t table_address() const {
    const Words& state = context_[Command::binding_pool];
    if (!state.has(pool::enabled)) return context_.surface_base + tables_.bindings;
    const bool is_wide = context_.registers.is_on(mmio::wide_table_pointers);
    return state.address(1, 12) + tables_.bindings * (is_wide ? 8 : 1);
  }

  const Context& context_;
  const Tables tables_;
  std::map<uint32_t, Surface> surfaces_, bindless_surfaces_;
  std::map<uint32_t, SamplerState> samplers_;
};

// The output merger finds them in the shader's own list.
void bind_render_targets(const Context& context, const TablesInMemory& tables, Shader& shader) {
  for (const auto& kernel : shader.kernels) {
    for (const gen::Instruction& in : kernel->listing().instructions) {
      if (in.message.unit != gen::Unit::render_cache) continue;
      const gen::DecodedMessage message = decode_message(context.target, in.message);
      if (!holds_alternative<gen::RenderTargetWrite>(message) &&
          !holds_alternative<gen::RenderTargetRead>(message))
        continue;
      const uint8_t index = in.message.descriptor;
      if (index >= shader.surfaces.size()) shader.surfaces.resize(index + 1);
      shader.surfaces[index] = decode_surface(context, tables.state_in_table(index), true);
    }
  }
}

}  // namespace

void bind(const Context& context, Shader& shader, const Tables& tables) {
  const auto in_memory = std::make_shared<TablesInMemory>(context, tables);
  bind_render_targets(context, *in_memory, shader);
  shader.tables = in_memory;
  shader.sampler_count_field = tables.sampler_groups;
  shader.state.binding_table_entries = context.target.limits.binding_table_entries;
  shader.state.writes_memory = true;  // Not every stage has a field for this.
  shader.memory_at = [&memory = context.memory](uint64_t address) { return memory.from(address); };
}

}  // namespace genslc::sim::batch
