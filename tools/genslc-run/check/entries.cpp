#include "tools/genslc-run/check/entries.h"

namespace genslc::tools {

void put(sim::Vertex& entry, unsigned place, uint32_t bits) {
  if (place / 4 >= entry.size()) entry.resize(place / 4 + 1, {.undefined = 0xF});
  entry[place / 4].value[place % 4] = bits;
  entry[place / 4].undefined &= ~(1U << place % 4);
}

Cell cell_of(uint32_t bits, ir::Type type, bool is_undefined) {
  return {bits, type.scalar(), is_undefined ? Cell::State::undefined : Cell::State::present};
}

Entries::Entries(const isa::Target& target, const backend::CompiledStage& stage,
                 const ir::Interface& source, bool has_consumer)
    : compiled_(stage.interface),
      source_(source),
      layout_(stage.interface, target, stage.layout.first_varying_slot),
      has_consumer_(has_consumer) {}

sim::Vertex Entries::invent_vertex(World& world, unsigned number) const {
  sim::Vertex vertex;
  for (size_t i = 0; i < source_.inputs.size(); ++i) {
    for (unsigned c = 0; c < source_.inputs[i].type.rows; ++c) {
      if (const auto place = layout_.in_vertex(compiled_.inputs[i], c))
        put(vertex, *place, world.input(source_.inputs[i], number, c));
    }
  }
  return vertex;
}

sim::Vertex Entries::invent_patch(World& world) const {
  sim::Vertex patch(layout_.patch_slots(source_.modes.input_vertices), {.undefined = 0xF});
  for (size_t i = 0; i < source_.inputs.size(); ++i) {
    const ir::Varying& input = source_.inputs[i];
    for (unsigned vertex = 0; vertex < (input.per_patch ? 1 : source_.modes.input_vertices);
         ++vertex) {
      for (unsigned c = 0; c < input.type.rows; ++c) {
        if (const auto place = layout_.in_patch(compiled_.inputs[i], c, vertex))
          put(patch, *place, world.input(input, vertex, c));
      }
    }
  }
  return patch;
}

// Only linking may remove an output, and only the domain a tessellation level.
Cell Entries::cell_at(const sim::Vertex& entry, std::optional<unsigned> place,
                      const ir::Varying& output) const {
  if (!place && (has_consumer_ || is_tess_level(output.builtin))) return {};
  // Rounded to eighths, it is no longer the shader's value. Scripts that draw points test it.
  if (output.builtin == ir::Builtin::point_size && layout_.target().has(isa::Feature::setup_kernel))
    return {};
  if (!place || *place / 4 >= entry.size()) return cell_of(0, output.type, true);
  const sim::Slot& slot = entry[*place / 4];
  return cell_of(slot.value[*place % 4], output.type, (slot.undefined >> *place % 4 & 1) != 0);
}

void Entries::record_vertices(std::span<const sim::Vertex* const> vertices,
                              Outcome& outcome) const {
  for (size_t i = 0; i < source_.outputs.size(); ++i) {
    const ir::Varying& output = compiled_.outputs[i];
    std::vector<Cell>& cells = outcome[output_label(source_.modes.stage, source_.outputs[i])];
    for (const sim::Vertex* vertex : vertices) {
      for (unsigned c = 0; c < output.type.rows; ++c)
        cells.push_back(vertex != nullptr ? cell_at(*vertex, layout_.in_vertex(output, c), output)
                                          : Cell{});
    }
  }
}

void Entries::record_patch(const sim::Vertex& patch, Outcome& outcome) const {
  for (size_t i = 0; i < source_.outputs.size(); ++i) {
    const ir::Varying& output = compiled_.outputs[i];
    std::vector<Cell>& cells = outcome[output_label(source_.modes.stage, source_.outputs[i])];
    for (unsigned vertex = 0; vertex < (output.per_patch ? 1 : source_.modes.output_vertices);
         ++vertex) {
      for (unsigned c = 0; c < output.type.rows; ++c)
        cells.push_back(cell_at(patch, layout_.in_patch(output, c, vertex), output));
    }
  }
}

}  // namespace genslc::tools
