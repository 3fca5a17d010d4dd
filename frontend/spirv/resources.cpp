#include "frontend/spirv/resources.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/spirv/import.h"
#include "frontend/spirv/import_limits.h"
#include "frontend/spirv/reflection.h"
#include "ir/state_uniforms.h"

namespace genslc::frontend {
namespace {

using ir::ResourceKind;
using Space = Pointer::Space;

constexpr size_t max_resources = 1U << 12;

uint32_t checked_size(uint64_t size, uint32_t limit, std::string_view what) {
  if (size >= limit) {
    throw ir::Error::over_limit(fmt::format("'{}' needs {} bytes or more", what, limit));
  }
  return static_cast<uint32_t>(size);
}

uint32_t descriptor_count(uint64_t count) {
  if (count > limits::array_descriptors)
    throw ir::Error::over_limit("a resource array is too long");
  return static_cast<uint32_t>(count);
}

uint32_t element_count(const Type& type) {
  if (!type.is(Type::Kind::array)) return 1;
  return descriptor_count(uint64_t{type.length} * element_count(*type.element));
}

ir::Dimension dimension_of(uint32_t dim) {
  switch (dim) {
    case SpvDim1D: return ir::Dimension::d1;
    case SpvDim2D:
    case SpvDimSubpassData: return ir::Dimension::d2;
    case SpvDim3D: return ir::Dimension::d3;
    case SpvDimCube: return ir::Dimension::cube;
    case SpvDimRect: return ir::Dimension::rectangle;
    case SpvDimBuffer: return ir::Dimension::buffer;
    default: malformed("no such image dimension");
  }
}

ir::Resource describe_opaque(const Type& type) {
  const Instruction inst = type.definition;
  if (inst.op() == SpvOpTypeSampler) return {.kind = ResourceKind::sampler};
  if (inst.op() == SpvOpTypeSampledImage) {
    require(type.element->definition.op() == SpvOpTypeImage, "a sampled image has no image");
    ir::Resource resource = describe_opaque(*type.element);
    resource.kind = ResourceKind::combined_sampler;
    return resource;
  }
  if (inst[8] > static_cast<uint32_t>(ir::ImageFormat::r8ui)) {
    throw ir::Error::unsupported("64-bit image formats");
  }
  const bool is_storage = inst[7] == 2 && inst[3] != SpvDimSubpassData;
  return {.kind = is_storage ? ResourceKind::image : ResourceKind::texture,
          .dimension = dimension_of(inst[3]),
          // An input attachment has the framebuffer's layers.
          .arrayed = inst[5] != 0 || inst[3] == SpvDimSubpassData,
          .multisampled = inst[6] != 0,
          .shadow = inst[4] == 1,
          .texel_kind = type.element->number,
          .format = static_cast<ir::ImageFormat>(inst[8])};
}

bool is_coherent(const Type& type, const Decorations& decorations) {
  uint8_t qualifiers = decorations.qualifiers;
  for (const StructMember& member : type.members) qualifiers |= member.decorations.qualifiers;
  return (qualifiers & coherent_memory) != 0;
}

ResourceKind block_kind(const Type& block, SpvStorageClass storage) {
  if (storage == SpvStorageClassPushConstant) return ResourceKind::push_constants;
  return storage == SpvStorageClassStorageBuffer || block.is_buffer_block
             ? ResourceKind::storage_buffer
             : ResourceKind::uniform_buffer;
}

}  // namespace

Pointer Resources::add_block(const Type& type, SpvStorageClass storage,
                             const Decorations& decorations) {
  const Type& block = type.without_arrays();
  require(block.is(Type::Kind::structure) && block.opaque_field_count == 0, "a bad block");
  ir::Resource resource{
      .name = std::string(block.name),
      .kind = block_kind(block, storage),
      .set = decorations.set,
      .binding = decorations.binding,
      .array_size = element_count(type),
      .size = checked_size(extent_of(block, {}).size, limits::buffer_bytes, block.name)};
  resource.is_volatile = is_coherent(block, decorations);
  reflect(block, "", 0, {}, resource.members);
  const bool read_only = resource.kind != ResourceKind::storage_buffer;
  return {.type = &type,
          .space = type.is(Type::Kind::array) ? Space::descriptors : Space::memory,
          .read_only = read_only,
          .buffer = add(std::move(resource))};
}

Pointer Resources::add_uniform(const Type& type, const Decorations& decorations, Parts initial) {
  Pointer pointer{.type = &type};
  if (type.field_count != type.opaque_field_count) {
    pointer =
        append(only(ResourceKind::push_constants, ir::loose_uniforms_name), type, Packing::std140);
    reflect(type, decorations.name, pointer.offset.fixed, {}, resources_[pointer.buffer].members);
    if (!initial.empty()) memory_.initialise(pointer, initial);
  }
  if (type.opaque_field_count != 0) {
    pointer.space = Space::opaque;
    pointer.sampler = pointer.first_field = static_cast<uint32_t>(resources_.size());
    add_opaque_fields(type, std::string(decorations.name), 1, decorations);
  }
  return pointer;
}

void Resources::add_opaque_fields(const Type& type, const std::string& name, uint64_t count,
                                  const Decorations& decorations) {
  if (type.opaque_field_count == 0) return;
  if (type.is(Type::Kind::array)) {
    // The innermost length follows from the whole count; the name gives any others.
    const bool is_innermost = type.element->is(Type::Kind::opaque);
    return add_opaque_fields(*type.element,
                             is_innermost ? name : fmt::format("{}[{}]", name, type.length),
                             descriptor_count(count * type.length), decorations);
  }
  for (const StructMember& member : type.members) {
    add_opaque_fields(*member.type, fmt::format("{}.{}", name, member.decorations.name), count,
                      decorations);
  }
  if (!type.is(Type::Kind::opaque)) return;
  ir::Resource resource = describe_opaque(type);
  resource.name = name;
  resource.set = decorations.set;
  resource.binding = decorations.binding;
  resource.array_size = static_cast<uint32_t>(count);
  resource.is_volatile = is_coherent(type, decorations);
  add(std::move(resource));
}

Pointer Resources::add_atomic_counter(const Type& type, const Decorations& decorations) {
  const auto found = std::ranges::find_if(resources_, [&](const ir::Resource& resource) {
    return resource.set == atomic_counter_set && resource.binding == decorations.binding &&
           resource.kind == ResourceKind::storage_buffer;
  });
  const auto buffer = static_cast<uint32_t>(found - resources_.begin());
  if (found == resources_.end()) {
    add({.name = "atomic counters",
         .kind = ResourceKind::storage_buffer,
         .set = atomic_counter_set,
         .binding = decorations.binding,
         .is_volatile = true});
  }
  ir::Resource& resource = resources_[buffer];
  const Layout layout{Packing::std430};
  const uint32_t offset = decorations.offset.value_or(0);
  if (offset % 4 != 0) {
    throw ir::Error::invalid(
        fmt::format("the offset {} of '{}' is not a multiple of 4", offset, decorations.name));
  }
  resource.size = std::max(resource.size, checked_size(offset + extent_of(type, layout).size,
                                                       limits::buffer_bytes, decorations.name));
  reflect(type, decorations.name, offset, layout, resource.members);
  return {.type = &type,
          .space = Space::memory,
          .qualifiers = coherent_memory,
          .layout = layout,
          .buffer = buffer,
          .offset = {offset}};
}

Pointer Resources::add_shared(const Type& type) {
  const uint32_t buffer = only(ResourceKind::shared, "shared");
  // Blocks of shared memory all start at its first byte.
  const uint32_t earlier = type.is_block ? std::exchange(resources_[buffer].size, 0) : 0;
  Pointer pointer = append(buffer, type, Packing::std430);
  resources_[buffer].size = std::max(resources_[buffer].size, earlier);
  pointer.read_only = false;
  return pointer;
}

Pointer Resources::add_table(const Type& type, Parts parts) {
  const Pointer pointer =
      append(only(ResourceKind::constant_data, "tables"), type, Packing::std430);
  memory_.initialise(pointer, parts);
  return pointer;
}

Pointer Resources::at_address(const Type& type, Value address) {
  type.require_support();
  const uint32_t buffer = only(ResourceKind::device_memory, "device memory");
  resources_[buffer].is_volatile |= is_coherent(type, {});
  return {.type = &type,
          .space = Space::memory,
          .layout = {Packing::std430},
          .buffer = buffer,
          .address = address};
}

Value Resources::load_state_uniform(std::string_view name, ir::Type type) {
  const Type described{.kind = Type::Kind::numeric, .ir = type};
  auto [entry, is_new] = state_uniforms_.try_emplace(std::string(name));
  if (is_new) entry->second = add_uniform(described, {.name = name}, {});
  entry->second.type = &described;
  return memory_.load(entry->second);
}

void Resources::finish() {
  for (ir::Resource& resource : resources_) {
    resource.size = static_cast<uint32_t>(align_up(resource.size, 4));
    if (!resource.initial_data.empty()) resource.initial_data.resize(resource.size / 4);
  }
}

uint32_t Resources::add(ir::Resource resource) {
  if (resources_.size() == max_resources) {
    throw ir::Error::over_limit(fmt::format("the shader uses over {} resources", max_resources));
  }
  resources_.push_back(std::move(resource));
  return static_cast<uint32_t>(resources_.size() - 1);
}

uint32_t Resources::only(ResourceKind kind, std::string_view name) {
  const auto found = std::ranges::find(resources_, kind, &ir::Resource::kind);
  if (found != resources_.end()) return static_cast<uint32_t>(found - resources_.begin());
  return add({.name = std::string(name), .kind = kind});
}

Pointer Resources::append(uint32_t buffer, const Type& type, Packing packing) {
  ir::Resource& resource = resources_[buffer];
  const Extent extent = extent_of(type, {packing});
  const uint64_t offset = align_up(resource.size, extent.alignment);
  const uint32_t limit = resource.kind == ResourceKind::push_constants ? limits::loose_uniform_bytes
                                                                       : limits::buffer_bytes;
  resource.size = checked_size(offset + extent.size, limit, resource.name);
  return {.type = &type,
          .space = Space::memory,
          .read_only = true,
          .layout = {packing},
          .buffer = buffer,
          .offset = {static_cast<uint32_t>(offset)}};
}

}  // namespace genslc::frontend
