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
  if (table_entry.kind == Kind::image && table_entry.format != ir::ImageFormat::unknown) {
    surface = viewed_as(surface, surface_format(table_entry.format));
  }
  return surface;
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
                 const Bindings& bindings) {
  const backend::BindingLayout& layout = stage.layout;
  sim::Shader shader{.state = stage.state, .runs_despite_tests = stage.state.writes_memory};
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
