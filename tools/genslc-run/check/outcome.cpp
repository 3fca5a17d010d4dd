#include "tools/genslc-run/check/outcome.h"

#include <fmt/core.h>

#include <cstring>

#include "driver/inputs.h"

namespace genslc::tools {
namespace {

std::vector<Cell> buffer_cells(const ir::Resource& resource, std::span<const uint8_t> bytes) {
  std::vector<Cell> cells;
  for (const auto [offset, type] : World::scalars_of(resource)) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], type.element_bytes());
    cells.push_back(Cell::of(bits, type));
  }
  return cells;
}

std::vector<Cell> dword_cells(std::span<const uint8_t> bytes) {
  std::vector<Cell> cells(bytes.size() / 4, Cell::of(0, ir::Type::i32));
  for (size_t i = 0; i < cells.size(); ++i) std::memcpy(&cells[i].bits, &bytes[4 * i], 4);
  return cells;
}

std::vector<Cell> image_cells(const sim::Surface& surface) {
  const ir::Type type = sim::info_of(surface.format).is_integer() ? ir::Type::i32 : ir::Type::f32;
  std::vector<Cell> cells;
  for_each_texel(surface, 0, [&](sim::TexelPosition position) {
    for (const uint32_t channel : surface.load(position)) cells.push_back(Cell::of(channel, type));
  });
  return cells;
}

}  // namespace

std::string output_label(ir::Stage stage, const ir::Varying& output) {
  const std::string location = output.location == ir::unassigned
                                   ? ""
                                   : fmt::format(" (location {}.{})", output.location,
                                                 output.component + output.blend_index);
  return fmt::format("{} {}output {}{}", driver::short_name(stage),
                     output.per_patch ? "patch " : "", World::label(output), location);
}

void record_memory(std::span<const ir::Shader> shaders, World& world, Outcome& outcome) {
  for (const ir::Shader& shader : shaders) {
    for (const ir::Resource& resource : shader.interface.resources) {
      if (resource.kind == ir::ResourceKind::device_memory)
        outcome[resource.name] = dword_cells(world.device_memory(0));
      const bool is_image = resource.kind == ir::ResourceKind::image;
      if (!is_image && resource.kind != ir::ResourceKind::storage_buffer) continue;
      for (uint32_t element = 0; element < bound_length(resource); ++element) {
        const sim::Surface surface = world.binding(shader.stage(), resource, element).surface;
        outcome[World::label(resource, element)] =
            is_image ? image_cells(surface) : buffer_cells(resource, surface.memory);
      }
    }
  }
}

}  // namespace genslc::tools
