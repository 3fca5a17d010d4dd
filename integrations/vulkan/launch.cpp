#include "integrations/vulkan/launch.h"

#include <cstring>

#include "integrations/vulkan/formats.h"
#include "isa/target.h"

namespace genslc::vulkan {
namespace {

gen::VertexState state_of(const genslc_vertex_state& s) {
  const auto generated = [](genslc_generated_input id) {
    return gen::GeneratedInput{id.enabled, id.element, id.component};
  };
  return {s.read_length, s.entry_size, generated(s.vertex_id), generated(s.instance_id)};
}

gen::TessEvaluationState state_of(const genslc_tess_evaluation_state& s) {
  return {gen::Domain{s.domain},
          gen::Partitioning{s.partitioning},
          gen::TessellatorOutput{s.output_topology},
          s.computes_w,
          s.read_offset,
          s.read_length,
          s.entry_size};
}

gen::GeometryState state_of(const genslc_geometry_state& s) {
  // A point list is 1, a line strip 3 and a triangle strip 5.
  return {s.input_vertices,
          s.invocations,
          s.includes_primitive_id,
          s.includes_vertex_handles,
          s.read_offset,
          s.read_length,
          static_cast<gen::GeometryOutput>(s.output_topology / 2),
          s.vertex_size,
          gen::ControlData{s.control_data_format},
          s.control_data_size,
          s.has_static_count,
          s.static_count,
          s.entry_size};
}

gen::FragmentState state_of(const genslc_fragment_state& s) {
  gen::FragmentState state{.barycentric_modes = s.barycentric_modes,
                           .uses_depth = s.uses_depth,
                           .uses_w = s.uses_w,
                           .uses_sample_offsets = s.uses_sample_offsets,
                           .uses_coverage = s.uses_coverage,
                           .uses_pixel_interpolator = s.uses_pixel_interpolator,
                           .attribute_count = s.attribute_count,
                           .read_offset = s.read_offset,
                           .read_length = s.read_length,
                           .flat_mask = s.flat_mask,
                           .point_coordinate_mask = s.point_coordinate_mask,
                           .kills_pixels = s.kills_pixels,
                           .computed_depth = gen::ComputedDepth{s.computed_depth},
                           .writes_stencil = s.writes_stencil,
                           .writes_sample_mask = s.writes_sample_mask,
                           .per_sample = s.per_sample,
                           .early_tests = s.early_tests,
                           .vector_mask = s.vector_mask,
                           .post_depth_coverage = s.post_depth_coverage,
                           .coarse = s.coarse,
                           .uses_depth_plane = s.uses_depth_plane};
  std::ranges::transform(s.sources, state.sources.begin(), [](genslc_attribute_source source) {
    const int constant = source.is_constant ? source.constant + 1 : 0;
    return gen::AttributeSource{source.slot, source.back_face_reads_next,
                                static_cast<gen::AttributeSource::Constant>(constant)};
  });
  return state;
}

gen::ComputeState state_of(const genslc_compute_state& s) {
  return {s.threads_per_group, s.last_thread_mask, s.uses_barrier, s.shared_bytes,
          s.per_thread_registers};
}

// The compiler asks only for integer formats, which come last in SPIR-V's list of image formats.
sim::Format unpacked_format(uint32_t spirv_format) {
  using enum sim::Format;
  constexpr uint32_t first_integer = 21;
  return std::array{rgba32_sint, rgba16_sint, rgba8_sint, r32_sint,     rg32_sint,
                    rg16_sint,   rg8_sint,    r16_sint,   r8_sint,      rgba32_uint,
                    rgba16_uint, rgba8_uint,  r32_uint,   rgb10a2_uint, rg32_uint,
                    rg16_uint,   rg8_uint,    r16_uint,   r8_uint}
      .at(spirv_format - first_integer);
}

template <class T>
std::span<uint8_t> bytes_at(const T* data, size_t size) {
  return {static_cast<uint8_t*>(const_cast<void*>(static_cast<const void*>(data))), size};
}

// Constants are read in blocks of 64 bytes. A storage buffer is bounds-checked in dwords, so its
// size is rounded up, and the low bits tell the kernel how much padding that added.
sim::Surface raw_buffer(genslc_resource_kind kind, std::span<uint8_t> memory) {
  sim::Surface surface = sim::buffer_surface(memory);
  uint32_t& size = surface.extent.width;
  size += kind == GENSLC_STORAGE_BUFFER ? 2 * (-size % 4) : -size % 64;
  return surface;
}

class Binder {
 public:
  Binder(const genslc_stage& stage, Execution& execution, VkPipelineBindPoint point)
      : stage_(stage), execution_(execution), sets_(execution.bound[point].sets) {}

  // A resource with nothing bound to it reads as zeros.
  Descriptor descriptor(uint32_t index, uint32_t element) const {
    const genslc_resource& resource = stage_.resources[index];
    if (resource.kind == GENSLC_PUSH_CONSTANTS) return {.memory = execution_.push_constants};
    if (resource.kind == GENSLC_DRIVER_VALUES) return {.memory = driver_values_};
    if (resource.kind == GENSLC_CONSTANT_DATA)
      return {.memory = bytes_at(resource.initial_data, resource.bytes)};
    const BoundSet& bound = sets_.at(resource.set);
    if (bound.set == nullptr) return {};
    const auto binding = bound.set->layout.bindings.find(resource.binding);
    if (binding == bound.set->layout.bindings.end() || element >= binding->second.count) return {};
    const auto& [type, count, first, first_dynamic, immutable_samplers] = binding->second;
    Descriptor found = bound.set->descriptors[first + element];
    if (!immutable_samplers.empty()) found.sampler = immutable_samplers[element];
    if (first_dynamic) {
      const size_t offset = bound.dynamic_offsets[*first_dynamic + element];
      found.memory = found.memory.subspan(std::min(offset, found.memory.size()));
    }
    found.memory = found.memory.first(std::min(found.range, found.memory.size()));
    return found;
  }

  sim::Surface surface(const genslc_surface& table_entry,
                       std::span<uint32_t> workgroup_count) const {
    switch (table_entry.kind) {
      case GENSLC_RENDER_TARGET: {
        const std::vector<uint32_t>& colors = execution_.pass.subpass().colors;
        return table_entry.index < colors.size()
                   ? execution_.pass.view(colors[table_entry.index]).main
                   : sim::Surface{};
      }
      case GENSLC_RAW_BUFFER:
        return raw_buffer(stage_.resources[table_entry.index].kind,
                          descriptor(table_entry.index, table_entry.element).memory);
      case GENSLC_SAMPLED_SURFACE:
      case GENSLC_STORAGE_SURFACE: {
        sim::Surface image = descriptor(table_entry.index, table_entry.element).surface;
        if (table_entry.kind == GENSLC_STORAGE_SURFACE && image.samples > 1)
          image = samples_as_layers(image);
        if (table_entry.format == 0 || image.type == sim::SurfaceType::null) return image;
        if (!is_for_storage(image.format))
          throw sim::Trap("a storage image has a format that is not offered for storage");
        return viewed_as(image, unpacked_format(table_entry.format));
      }
      case GENSLC_WORKGROUP_COUNT:
        return sim::buffer_surface(bytes_at(workgroup_count.data(), workgroup_count.size_bytes()));
      default: return {};
    }
  }

  void fill_driver_values(sim::Heap& heap) {
    std::vector<std::byte> bytes;
    for (const genslc_driver_value& value :
         std::span(stage_.driver_values, stage_.driver_value_count)) {
      const auto put = [&](auto number) {
        bytes.resize(std::max(bytes.size(), value.offset + sizeof number));
        std::memcpy(&bytes[value.offset], &number, sizeof number);
      };
      switch (value.kind) {
        case GENSLC_HEAP_BUFFERS: put(add_to_heap(heap, GENSLC_RAW_BUFFER, value)); break;
        case GENSLC_HEAP_IMAGES: put(add_to_heap(heap, GENSLC_STORAGE_SURFACE, value)); break;
        case GENSLC_HEAP_TEXTURES:
        case GENSLC_HEAP_SAMPLERS: put(add_to_heap(heap, GENSLC_SAMPLED_SURFACE, value)); break;
        case GENSLC_BUFFER_ADDRESS: put(heap.map(descriptor(value.resource, 0).memory)); break;
        case GENSLC_ADDRESS_TABLE: put(address_table(heap, value.resource)); break;
        case GENSLC_BASE_WORKGROUP: put(execution_.base_workgroup); break;
      }
    }
    driver_values_ = heap.keep(bytes);
  }

 private:
  uint32_t add_to_heap(sim::Heap& heap, genslc_surface_kind kind, genslc_driver_value value) const {
    return heap.add(
        stage_.resources[value.resource].array_size, [*this, kind, value](uint32_t element) {
          return sim::Heap::Entry{surface({kind, value.resource, element, value.format}, {}),
                                  descriptor(value.resource, element).sampler};
        });
  }

  uint64_t address_table(sim::Heap& heap, uint32_t resource) const {
    std::vector<uint64_t> addresses(stage_.resources[resource].array_size);
    for (uint32_t i = 0; i < addresses.size(); ++i)
      addresses[i] = heap.map(descriptor(resource, i).memory);
    return heap.map(heap.keep(std::as_bytes(std::span(addresses))));
  }

  const genslc_stage& stage_;
  Execution& execution_;
  const std::array<BoundSet, max_sets>& sets_;
  std::span<uint8_t> driver_values_;
};

// Appends a range of `source` to `words`. Bytes past the end of the source are zero.
void push(std::vector<uint32_t>& words, std::span<const uint8_t> source, size_t offset,
          size_t size) {
  const size_t first = words.size();
  words.resize(first + size / 4);
  if (offset < source.size())
    std::memcpy(&words[first], &source[offset], std::min(size, source.size() - offset));
}

std::span<uint8_t> memory_at(VkDevice device, uint64_t address) {
  auto after = device->allocations.upper_bound(address);
  if (after == device->allocations.begin()) return {};
  const auto [start, bytes] = *--after;
  return bytes.subspan(std::min(address - start, bytes.size()));
}

}  // namespace

CompiledStage load_stage(const genslc_device& device, const genslc_stage& stage) {
  sim::Shader shader{.state = {.stage = static_cast<gen::Stage>(stage.kind),
                               .push_registers = static_cast<uint8_t>(stage.push_registers),
                               .binding_table_entries = static_cast<uint8_t>(stage.surface_count),
                               .sampler_count = static_cast<uint8_t>(stage.sampler_count),
                               .scratch_bytes = stage.scratch_bytes,
                               .writes_memory = stage.writes_memory,
                               .alternate_float_mode = stage.alternate_float_mode,
                               .outputs = {stage.clip_distance_mask, stage.cull_distance_mask,
                                           stage.writes_point_size}}};
  const isa::Target& target = *isa::find_target(device.target);
  shader.runs_despite_tests = stage.writes_memory;
  if (!target.has(isa::Erratum::sampler_prefetch))
    shader.sampler_count_field = std::min<size_t>((stage.sampler_count + 3) / 4, 4);
  gen::LaunchState& state = shader.state;
  if (const auto* own = stage.vertex) state.vertex = state_of(*own);
  if (const auto* own = stage.tess_control)
    state.tess_control = {own->instances, own->entry_size, own->most_input_vertices,
                          own->includes_primitive_id};
  if (const auto* own = stage.tess_evaluation) state.tess_evaluation = state_of(*own);
  if (const auto* own = stage.geometry) state.geometry = state_of(*own);
  if (const auto* own = stage.fragment) state.fragment = state_of(*own);
  if (const auto* own = stage.compute) state.compute = state_of(*own);
  for (const genslc_kernel& kernel : std::span(stage.kernels, stage.kernel_count)) {
    state.start_register[gen::width_index(kernel.simd)] = kernel.start_register;
    shader.kernels.push_back(std::make_shared<sim::Kernel>(
        target, bytes_at(kernel.code, kernel.code_size), kernel.simd));
  }
  return {&stage, std::move(shader)};
}

sim::Shader bind_stage(const CompiledStage& compiled, Execution& execution,
                       VkPipelineBindPoint point, std::span<uint32_t> workgroup_count) {
  const genslc_stage& stage = *compiled.description;
  Binder binder(stage, execution, point);
  sim::Shader shader = compiled.shader;
  if (stage.driver_value_count != 0)
    binder.fill_driver_values(*(shader.heap = std::make_shared<sim::Heap>()));
  for (const genslc_surface& table_entry : std::span(stage.surfaces, stage.surface_count))
    shader.surfaces.push_back(binder.surface(table_entry, workgroup_count));
  for (const auto [resource, element] : std::span(stage.samplers, stage.sampler_count)) {
    shader.samplers.push_back(resource < 0 ? sim::SamplerState{}
                                           : binder.descriptor(resource, element).sampler);
  }
  for (const genslc_push_range& range : std::span(stage.push_ranges, stage.push_range_count)) {
    push(shader.push_constants, binder.descriptor(range.resource, range.element).memory,
         range.offset, range.bytes);
  }
  if (const genslc_compute_state* compute = stage.compute) {
    const size_t size = compute->per_thread_data_size;
    push(shader.push_constants, bytes_at(compute->per_thread_data, size), 0, size);
  }
  shader.memory_at = std::bind_front(memory_at, execution.device);
  return shader;
}

}  // namespace genslc::vulkan
