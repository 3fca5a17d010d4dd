#include <fmt/core.h>

#include <algorithm>

#include "backend/gen/layout/stage_layout.h"
#include "ir/error.h"

namespace genslc::backend {
namespace {

using ir::Error;

void require_at_most(size_t count, unsigned most, std::string_view what) {
  if (count > most)
    throw Error::over_limit(fmt::format("the layout has more than {} {}", most, what));
}

void require_resource(const ir::Interface& interface, uint32_t index) {
  if (index >= interface.resources.size())
    throw Error::invalid(fmt::format("the layout names resource {}, which is not there", index));
}

void check_push_constants(const StageLayout& layout, const ir::Interface& interface,
                          const isa::Target& target) {
  const unsigned register_bytes = target.registers.bytes;
  const unsigned most_registers = target.limits.push_registers;
  bool is_whole = layout.literals.size % register_bytes == 0 &&
                  layout.literals.size >= 4 * layout.literals.values.size();
  size_t bytes = layout.literals.size;
  for (const PushRange& range : layout.push_ranges) {
    require_resource(interface, range.resource);
    is_whole &= range.offset % register_bytes == 0 && range.size % register_bytes == 0;
    bytes += range.size;
  }
  if (!is_whole) throw Error::invalid("the layout's push constants are not whole registers");
  require_at_most(bytes / register_bytes, most_registers, "registers of push constants");
  if (bytes == 0 && interface.modes.stage == ir::Stage::vertex &&
      target.has(isa::Erratum::empty_vertex_push))
    throw Error::invalid(fmt::format(
        "the layout pushes nothing, and a vertex shader on {} would hang", target.name));
}

}  // namespace

void check_fixed_layout(const ir::Shader& shader, const isa::Target& target) {
  const ir::FixedLayout& layout = shader.layout.value();
  if (target.family != isa::Family::gen || !target.has(isa::Feature::surface_messages))
    throw Error::unsupported(fmt::format("a fixed layout on {}", target.name));
  size_t pushed = 0;
  for (const ir::PushedBytes& range : layout.push) pushed += range.size;
  if (std::ranges::any_of(layout.push, &ir::PushedBytes::is_masked) &&
      (layout.valid_mask_offset % 4 != 0 || size_t{layout.valid_mask_offset} + 8 > pushed))
    throw Error::invalid("the layout does not push its mask of valid registers");
  if (shader.stage() == ir::Stage::compute &&
      (layout.subgroup_id_offset % 4 != 0 || layout.subgroup_id_offset >= pushed))
    throw Error::invalid("the layout does not push the subgroup id");
  const TableSizes tables = numbered_table_sizes(shader);
  require_at_most(tables.surfaces, target.limits.binding_table_entries, "binding table entries");
  require_at_most(tables.samplers, sampler_table_size(target), "samplers");
}

void check_layout(const StageLayout& layout, const ir::Interface& interface,
                  const isa::Target& target) {
  check_push_constants(layout, interface, target);
  require_at_most(layout.surfaces.size(), target.limits.binding_table_entries,
                  "binding table entries");
  require_at_most(layout.samplers.size(), sampler_table_size(target), "samplers");
  for (const Surface& surface : layout.surfaces) {
    using enum Surface::Kind;
    if (surface.kind == buffer || surface.kind == texture || surface.kind == image)
      require_resource(interface, surface.index);
  }
  for (const SamplerSlot& slot : layout.samplers) {
    if (slot.resource != SamplerSlot::unused) require_resource(interface, slot.resource);
  }
}

}  // namespace genslc::backend
