#include "tools/genslc-run/launch.h"

#include <cstring>

namespace genslc::tools {
namespace {

Binding binding_of(const backend::CompiledStage& stage, const Bindings& bindings, uint32_t index,
                   uint32_t element) {
  return bind_resource(stage.interface.resources.at(index), element, bindings);
}

// Returns the size of a buffer's surface. Constants are read in blocks of 64 bytes. A storage
// buffer is bounds-checked in dwords, so its size is rounded up, and the low bits tell the kernel
// how much padding that added.
uint32_t surface_bytes(const ir::Resource& buffer, uint32_t size) {
  return buffer.kind == ir::ResourceKind::storage_buffer ? size + 2 * (-size % 4)
                                                         : size + -size % 64;
}

sim::Surface surface_of(const backend::CompiledStage& stage, const Bindings& bindings,
                        const backend::Surface& table_entry) {
  using Kind = backend::Surface::Kind;
  if (table_entry.kind == Kind::workgroup_count) {
    sim::Surface counts = sim::buffer_surface(bytes_of(bindings.workgroup_count));
    // The arguments of an indirect dispatch are only dword-aligned.
    counts.starts_on_oword = false;
    return counts;
  }
  if (table_entry.kind == Kind::null_target) return {};
  if (table_entry.kind == Kind::render_target) {
    return table_entry.index < bindings.render_targets.size()
               ? bindings.render_targets[table_entry.index]
               : sim::Surface{};
  }
  sim::Surface surface =
      binding_of(stage, bindings, table_entry.index, table_entry.element).surface;
  if (table_entry.kind == Kind::buffer) {
    const ir::Resource& buffer = stage.interface.resources.at(table_entry.index);
    surface.extent.width = surface_bytes(buffer, surface.extent.width);
    surface.starts_on_oword = buffer.kind != ir::ResourceKind::storage_buffer;
  }
  if (table_entry.kind == Kind::image && surface.samples > 1) surface = samples_as_layers(surface);
  if (table_entry.kind == Kind::image && table_entry.format != ir::ImageFormat::unknown) {
    surface = viewed_as(surface, surface_format(table_entry.format));
  }
  return surface;
}

uint32_t add_to_heap(const backend::CompiledStage& stage, const Bindings& bindings, sim::Heap& heap,
                     ir::DriverValue value) {
  using Kind = backend::Surface::Kind;
  const Kind kind = value.kind == ir::DriverValue::Kind::heap_buffers  ? Kind::buffer
                    : value.kind == ir::DriverValue::Kind::heap_images ? Kind::image
                                                                       : Kind::texture;
  const uint32_t length =
      bound_length(stage.interface.resources.at(value.resource), bindings.unsized_length);
  return heap.add(length, [&stage, bindings, value, kind](uint32_t element) {
    return sim::Heap::Entry{
        surface_of(stage, bindings, {kind, value.resource, element, value.format}),
        binding_of(stage, bindings, value.resource, element).sampler};
  });
}

uint64_t address_for(const backend::CompiledStage& stage, const Bindings& bindings, sim::Heap& heap,
                     ir::DriverValue value) {
  std::vector<uint64_t> addresses(
      bound_length(stage.interface.resources.at(value.resource), bindings.unsized_length));
  for (uint32_t i = 0; i < addresses.size(); ++i)
    addresses[i] = heap.map(binding_of(stage, bindings, value.resource, i).surface.memory);
  if (value.kind == ir::DriverValue::Kind::buffer_address) return addresses[0];
  return heap.map(heap.keep(std::as_bytes(std::span(addresses))));
}

// Returns the bindings with the stage's driver values added, if it has any.
Bindings with_driver_values(const backend::CompiledStage& stage, Bindings bindings,
                            sim::Shader& shader) {
  using enum ir::DriverValue::Kind;
  const std::vector<ir::Resource>& resources = stage.interface.resources;
  const auto list =
      std::ranges::find(resources, ir::ResourceKind::driver_values, &ir::Resource::kind);
  if (list == resources.end()) return bindings;
  sim::Heap& heap = *(shader.heap = std::make_shared<sim::Heap>());
  std::vector<std::byte> bytes(list->size);
  for (const ir::DriverValue& value : list->values) {
    const auto put = [&](auto number) {
      std::memcpy(&bytes[value.offset], &number, sizeof number);
    };
    if (value.kind == base_workgroup)
      put(bindings.base_workgroup);
    else if (value.kind == buffer_address || value.kind == address_table)
      put(address_for(stage, bindings, heap, value));
    else
      put(add_to_heap(stage, bindings, heap, value));
  }
  bindings.resource = [others = bindings.resource, values = heap.keep(bytes)](
                          const ir::Resource& resource, uint32_t element) {
    return resource.kind == ir::ResourceKind::driver_values ? Binding{sim::buffer_surface(values)}
                                                            : others(resource, element);
  };
  return bindings;
}

// Pads with zeros past the end of the source.
void append_bytes(std::vector<uint32_t>& words, std::span<const uint8_t> source, size_t offset,
                  size_t size) {
  const size_t first = words.size();
  words.resize(first + (size + 3) / 4);
  if (offset >= source.size()) return;
  std::memcpy(&words[first], &source[offset], std::min(size, source.size() - offset));
}

}  // namespace

Binding bind_resource(const ir::Resource& resource, uint32_t element, const Bindings& bindings) {
  if (resource.kind != ir::ResourceKind::constant_data) return bindings.resource(resource, element);
  // A surface needs writable memory, but no kernel writes to a constant table.
  auto& table = const_cast<std::vector<uint32_t>&>(resource.initial_data);
  return {sim::buffer_surface(bytes_of(std::span(table)))};
}

sim::Shader bind(const isa::Target& target, const backend::CompiledStage& stage,
                 const Bindings& given) {
  const backend::BindingLayout& layout = stage.layout;
  sim::Shader shader{.state = stage.state, .runs_despite_tests = stage.state.writes_memory};
  const Bindings bindings = with_driver_values(stage, given, shader);
  if (!target.has(isa::Erratum::sampler_prefetch))
    shader.sampler_count_field = std::min((stage.state.sampler_count + 3) / 4, 4);
  const bool has_16_samples =
      !bindings.render_targets.empty() && bindings.render_targets[0].samples == 16;
  if (has_16_samples && !stage.state.fragment.per_sample && stage.state.has_width(16))
    shader.state.start_register[gen::width_index(32)] = 0;
  for (const backend::Surface& table_entry : layout.surfaces) {
    shader.surfaces.push_back(surface_of(stage, bindings, table_entry));
    // Where the hardware lacks a feature, here and for the samplers below, the kernel emulates it.
    if (!target.has(isa::Feature::texture_swizzle))
      shader.surfaces.back().swizzle = sim::Surface{}.swizzle;
  }
  for (const backend::SamplerSlot& slot : layout.samplers) {
    shader.samplers.emplace_back();
    if (slot.resource == backend::SamplerSlot::unused) continue;
    shader.samplers.back() = binding_of(stage, bindings, slot.resource, slot.element).sampler;
    shader.samplers.back().normalized |= !target.has(isa::Feature::unnormalised_coordinates);
  }
  for (const backend::PushRange& range : layout.push_ranges) {
    const Binding source = binding_of(stage, bindings, range.resource, range.element);
    append_bytes(shader.push_constants, source.surface.memory, range.offset, range.size);
  }
  std::vector<uint16_t> per_thread = layout.per_thread_data;
  append_bytes(shader.push_constants, bytes_of(std::span(per_thread)), 0, 2 * per_thread.size());
  return shader;
}

std::shared_ptr<sim::Kernel> load_kernel(const isa::Target& target, const backend::Kernel& kernel) {
  return std::make_shared<sim::Kernel>(target, kernel.code, kernel.simd);
}

sim::Shader load_setup(const isa::Target& target, const backend::CompiledStage& stage) {
  if (!stage.setup) return {};
  return {stage.setup->state, {load_kernel(target, stage.setup->kernel)}};
}

sim::Format surface_format(ir::ImageFormat format) {
  using enum sim::Format;
  // clang-format off
  constexpr sim::Format formats[] = {  // In the order of ir::ImageFormat.
      raw,
      rgba32_float, rgba16_float, r32_float, rgba8_unorm, rgba8_snorm, rg32_float, rg16_float,
      rg11b10_float, r16_float, rgba16_unorm, rgb10a2_unorm, rg16_unorm, rg8_unorm, r16_unorm,
      r8_unorm, rgba16_snorm, rg16_snorm, rg8_snorm, r16_snorm, r8_snorm,
      rgba32_sint, rgba16_sint, rgba8_sint, r32_sint, rg32_sint, rg16_sint, rg8_sint, r16_sint,
      r8_sint,
      rgba32_uint, rgba16_uint, rgba8_uint, r32_uint, rgb10a2_uint, rg32_uint, rg16_uint, rg8_uint,
      r16_uint, r8_uint};
  // clang-format on
  static_assert(std::size(formats) == static_cast<size_t>(ir::ImageFormat::r8ui) + 1);
  return formats[static_cast<size_t>(format)];
}

}  // namespace genslc::tools
