#include "backend/gen/layout/stage_layout.h"

#include <algorithm>
#include <utility>

namespace genslc::backend {
namespace {

template <class Entry>
std::optional<unsigned> find_run(const std::vector<Entry>& table, Entry first, unsigned count) {
  for (size_t start = 0; start + count <= table.size(); ++start) {
    Entry wanted = first;
    size_t same = 0;
    for (; same < count && table[start + same] == wanted; ++same) ++wanted.element;
    if (same == count) return start;
  }
  return std::nullopt;
}

template <class T>
std::optional<unsigned> index_of(const std::vector<T>& list, const T& item) {
  const auto found = std::ranges::find(list, item);
  return found == list.end() ? std::nullopt : std::optional<unsigned>(found - list.begin());
}

}  // namespace

std::optional<unsigned> StageLayout::find(Surface first, unsigned count) const {
  return find_run(surfaces, first, count);
}

std::optional<unsigned> StageLayout::find(SamplerSlot first, unsigned count) const {
  return find_run(samplers, first, count);
}

std::optional<unsigned> StageLayout::find(VertexAttribute attribute) const {
  return index_of(attributes, attribute);
}

std::optional<unsigned> StageLayout::find_pushed(uint32_t resource, uint32_t element,
                                                 uint32_t offset) const {
  unsigned start = literals.size;
  for (const PushRange& range : push_ranges) {
    if (range.resource == resource && range.element == element &&
        offset - range.offset < range.size)
      return start + offset - range.offset;
    start += range.size;
  }
  return std::nullopt;
}

std::optional<unsigned> StageLayout::find_literal(uint32_t bits) const {
  const std::optional<unsigned> index = index_of(literals.values, bits);
  return index ? std::optional(4 * *index) : std::nullopt;
}

StageLayout fixed_layout_of(const ir::Shader& shader) {
  StageLayout layout{.has_numbered_tables = true};
  for (const ir::PushedBytes& range : shader.layout.value().push)
    layout.push_ranges.push_back({range.resource, 0, range.offset, range.size});
  if (shader.stage() != ir::Stage::vertex) return layout;
  for (const ir::Varying& input : shader.interface.inputs) {
    for (auto element = uint32_t(layout.attributes.size());
         std::cmp_less_equal(element, input.location); ++element)
      layout.attributes.push_back({.location = element});
  }
  return layout;
}

TableSizes numbered_table_sizes(const ir::Shader& shader) {
  using enum ir::ResourceKind;
  TableSizes sizes;
  if (shader.stage() == ir::Stage::fragment)
    sizes.surfaces = std::max(shader.layout.value().color_targets, 1U);
  for (const ir::Resource& resource : shader.interface.resources) {
    if (is_by_handle(resource) || !is_descriptor(resource.kind)) continue;
    const size_t end = size_t{resource.binding} + resource.array_size;
    if (resource.kind != sampler) sizes.surfaces = std::max(sizes.surfaces, end);
    if (resource.kind == sampler || resource.kind == combined_sampler)
      sizes.samplers = std::max(sizes.samplers, end);
  }
  return sizes;
}

unsigned StageLayout::push_bytes() const {
  unsigned bytes = literals.size;
  for (const PushRange& range : push_ranges) bytes += range.size;
  return bytes;
}

}  // namespace genslc::backend
