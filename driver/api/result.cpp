// Fills in the C structures of genslc.h from a compiled object.

#include "driver/api/result.h"

#include <algorithm>

namespace genslc::api {
namespace {

// The casts below rely on the C enumerations having the same values as the internal ones.
static_assert(GENSLC_COMPUTE == int(ir::Stage::compute) &&
              GENSLC_QUADS == int(ir::Primitive::quads) &&
              GENSLC_BOOLEAN == int(ir::NumberKind::boolean) &&
              GENSLC_DEVICE_MEMORY == int(ir::ResourceKind::device_memory) &&
              GENSLC_DRIVER_VALUES == int(ir::ResourceKind::driver_values) &&
              GENSLC_BASE_WORKGROUP == int(ir::DriverValue::Kind::base_workgroup) &&
              GENSLC_UNUSED_SURFACE == int(backend::Surface::Kind::unused) &&
              GENSLC_DRAW_ID == int(backend::VertexAttribute::Kind::draw_id) &&
              GENSLC_I915_FACING == int(i915::InputChannel::Kind::facing) &&
              GENSLC_I915_FLAT == int(i915::Interpolation::flat));

class Describer {
 public:
  explicit Describer(std::pmr::memory_resource& arena) : allocator_(&arena) {}

  genslc_stage describe(const backend::CompiledStage& compiled) {
    const gen::LaunchState& state = compiled.state;
    const backend::BindingLayout& layout = compiled.layout;
    genslc_stage stage = describe(compiled.interface);
    describe_all(compiled.kernels, stage.kernels, stage.kernel_count, state);
    describe_all(layout.surfaces, stage.surfaces, stage.surface_count);
    describe_all(layout.samplers, stage.samplers, stage.sampler_count);
    describe_all(layout.push_ranges, stage.push_ranges, stage.push_range_count);
    describe_all(layout.attributes, stage.elements, stage.element_count);
    describe_all(layout.captures, stage.captures, stage.capture_count);
    std::ranges::copy(compiled.interface.modes.capture_strides, stage.capture_strides);
    for (const ir::Resource& resource : compiled.interface.resources) {
      if (!resource.values.empty())
        describe_all(resource.values, stage.driver_values, stage.driver_value_count);
    }
    stage.first_varying_slot = layout.first_varying_slot;
    stage.push_registers = state.push_registers;
    stage.scratch_bytes = state.scratch_bytes;
    stage.writes_memory = state.writes_memory;
    stage.alternate_float_mode = state.alternate_float_mode;
    stage.clip_distance_mask = state.outputs.clip_distance_mask;
    stage.cull_distance_mask = state.outputs.cull_distance_mask;
    stage.writes_point_size = state.outputs.writes_point_size;
    switch (state.stage) {
      case gen::Stage::vertex: stage.vertex = keep(describe(state.vertex)); break;
      case gen::Stage::tess_control: stage.tess_control = keep(describe(state.tess_control)); break;
      case gen::Stage::tess_evaluation:
        stage.tess_evaluation = keep(describe(state.tess_evaluation));
        break;
      case gen::Stage::geometry: stage.geometry = keep(describe(state.geometry)); break;
      case gen::Stage::fragment: stage.fragment = keep(describe(state.fragment)); break;
      case gen::Stage::compute: stage.compute = keep(describe_compute(compiled)); break;
      case gen::Stage::setup: break;
    }
    describe_relocations(compiled.kernels, stage);
    if (compiled.setup) stage.setup = keep(describe(*compiled.setup));
    return stage;
  }

  genslc_i915_program describe(const backend::i915::CompiledProgram& compiled) {
    genslc_stage fragment = describe(compiled.interface);
    describe_all(compiled.samplers, fragment.samplers, fragment.sampler_count);
    genslc_i915_program program{
        .size = sizeof program,
        .packet = compiled.packet.data(),
        .packet_size = compiled.packet.size(),
        .constant_count = compiled.constants.interface.outputs.size(),
        .vertex = compiled.vertex ? keep(describe(compiled.vertex->interface)) : nullptr,
        .fragment = keep(fragment)};
    describe_all(compiled.inputs, program.inputs, program.input_count);
    return program;
  }

 private:
  template <class Plain>
  const Plain* keep(const Plain& value) {
    return allocator_.new_object<Plain>(value);
  }

  template <class Plain>
  void describe_all(const auto& list, const Plain*& items, size_t& count, const auto&... context) {
    Plain* next = allocator_.allocate_object<Plain>(count = list.size());
    items = next;
    for (const auto& item : list) *next++ = describe(item, context...);
  }

  void describe_relocations(std::span<const backend::Kernel> kernels, genslc_stage& stage) {
    std::vector<genslc_relocation> all;
    for (uint32_t i = 0; i < kernels.size(); ++i) {
      for (const auto [id, offset] : kernels[i].relocations) all.push_back({id, i, offset});
    }
    describe_all(all, stage.relocations, stage.relocation_count);
  }
  static genslc_relocation describe(genslc_relocation relocation) { return relocation; }

  genslc_stage describe(const ir::Interface& interface) {
    genslc_stage stage{sizeof stage, static_cast<genslc_stage_kind>(interface.modes.stage)};
    describe_all(interface.resources, stage.resources, stage.resource_count);
    describe_all(interface.inputs, stage.inputs, stage.input_count);
    describe_all(interface.outputs, stage.outputs, stage.output_count);
    return stage;
  }

  genslc_resource describe(const ir::Resource& r) {
    genslc_resource resource{r.name.c_str(),
                             static_cast<genslc_resource_kind>(r.kind),
                             r.set,
                             r.binding,
                             r.array_size,
                             r.size,
                             r.initial_data.empty() ? nullptr : r.initial_data.data()};
    describe_all(r.members, resource.members, resource.member_count);
    return resource;
  }

  static genslc_member describe(const ir::Member& m) {
    return {m.name.c_str(), static_cast<genslc_number>(m.kind),
            m.type.bits,    m.type.rows,
            m.type.columns, m.row_major,
            m.offset,       m.array_size,
            m.array_stride, m.matrix_stride};
  }

  static genslc_varying describe(const ir::Varying& v) {
    return {v.name.c_str(),
            v.builtin != ir::Builtin::none,
            v.per_patch,
            v.location,
            v.component,
            v.type.rows,
            {v.places[0], v.places[1], v.places[2], v.places[3]}};
  }

  static genslc_kernel describe(const backend::Kernel& k, const gen::LaunchState& state) {
    const isa::Statistics& s = k.statistics;
    return {k.simd,
            state.start_register.at(gen::width_index(k.simd)),
            k.code.data(),
            k.code.size(),
            {s.instructions, s.sends, s.loops, s.spills, s.fills, s.cycles},
            k.registers};
  }

  static genslc_setup describe(const backend::SetupKernel& setup) {
    const gen::SetupState& s = setup.state.setup;
    return {describe(setup.kernel, setup.state), s.read_offset, s.read_length, s.entry_size};
  }

  static genslc_surface describe(const backend::Surface& s) {
    return {static_cast<genslc_surface_kind>(s.kind), s.index, s.element,
            static_cast<uint32_t>(s.format)};
  }
  static genslc_sampler describe(const backend::SamplerSlot& s) {
    return {static_cast<int32_t>(s.resource), s.element};
  }
  static genslc_sampler describe(const backend::i915::SamplerUnit& s) {
    return {static_cast<int32_t>(s.resource), s.element};
  }
  static genslc_driver_value describe(const ir::DriverValue& v) {
    return {static_cast<genslc_driver_value_kind>(v.kind), v.resource,
            static_cast<uint32_t>(v.format), v.offset};
  }
  static genslc_capture describe(const backend::Capture& c) {
    return {c.stream, c.buffer, c.slot, c.first_component, c.components, c.offset};
  }
  static genslc_push_range describe(const backend::PushRange& r) {
    return {r.resource, r.element, r.offset, r.size};
  }
  static genslc_vertex_element describe(const backend::VertexAttribute& a) {
    return {static_cast<genslc_element_kind>(a.kind), a.location};
  }

  static genslc_vertex_state describe(const gen::VertexState& s) {
    const auto generated = [](gen::GeneratedInput id) {
      return genslc_generated_input{id.enabled, id.attribute, id.component};
    };
    return {s.read_length, s.entry_size, generated(s.vertex_id), generated(s.instance_id)};
  }

  static genslc_tess_control_state describe(const gen::TessControlState& s) {
    return {s.instances, s.entry_size, s.most_input_vertices, s.includes_primitive_id};
  }

  static genslc_tess_evaluation_state describe(const gen::TessEvaluationState& s) {
    return {uint8_t(s.domain), uint8_t(s.partitioning), uint8_t(s.output), s.computes_w,
            s.read_offset,     s.read_length,           s.entry_size};
  }

  static genslc_geometry_state describe(const gen::GeometryState& s) {
    constexpr uint8_t dispatch_modes[] = {3, 2, 1, 0};
    constexpr uint8_t topologies[] = {1, 3, 5};  // A point list, a line strip, a triangle strip.
    return {s.input_vertices,
            s.invocations,
            s.includes_primitive_id,
            s.includes_vertex_handles,
            s.read_offset,
            s.read_length,
            topologies[static_cast<size_t>(s.output)],
            s.vertex_size,
            uint8_t(s.control_data),
            s.control_data_size,
            s.has_static_count,
            s.static_count,
            s.entry_size,
            dispatch_modes[static_cast<size_t>(s.dispatch)]};
  }

  static genslc_fragment_state describe(const gen::FragmentState& s) {
    genslc_fragment_state state{s.barycentric_modes,
                                s.uses_depth,
                                s.uses_w,
                                s.uses_sample_offsets,
                                s.uses_coverage,
                                s.uses_pixel_interpolator,
                                s.attribute_count,
                                s.read_offset,
                                s.read_length,
                                s.flat_mask,
                                s.point_coordinate_mask,
                                {},
                                s.kills_pixels,
                                uint8_t(s.computed_depth),
                                s.writes_stencil,
                                s.writes_sample_mask,
                                s.per_sample,
                                s.early_tests,
                                s.vector_mask,
                                s.post_depth_coverage,
                                s.coarse,
                                s.uses_depth_plane};
    std::ranges::transform(s.sources, state.sources, [](const gen::AttributeSource& source) {
      const auto constant = static_cast<uint8_t>(source.constant);
      return genslc_attribute_source{source.slot, source.back_face_reads_next, constant != 0,
                                     static_cast<uint8_t>(std::max(constant - 1, 0))};
    });
    return state;
  }

  static genslc_compute_state describe_compute(const backend::CompiledStage& stage) {
    const gen::ComputeState& s = stage.state.compute;
    const auto [x, y, z] = stage.interface.modes.workgroup_size;
    const std::span data(stage.layout.per_thread_data);
    return {{x, y, z},      s.threads_per_group,    s.last_thread_mask, s.uses_barrier,
            s.shared_bytes, s.per_thread_registers, data.data(),        data.size_bytes()};
  }

  static genslc_i915_input describe(const i915::InputRegister& given) {
    genslc_i915_input input{static_cast<genslc_i915_interpolation>(given.interpolation)};
    for (size_t i = 0; const auto [kind, index, back_index] : given.channels)
      input.channels[i++] = {static_cast<genslc_i915_channel_kind>(kind), index, back_index};
    return input;
  }

  std::pmr::polymorphic_allocator<> allocator_;
};

}  // namespace
}  // namespace genslc::api

genslc_result::genslc_result(genslc_cache_key cache_key,
                             std::optional<genslc::driver::Object> compiled,
                             genslc::driver::Diagnostics reported)
    : key(cache_key), object(std::move(compiled)), diagnostics(std::move(reported)) {
  for (const genslc::driver::Diagnostic& d : diagnostics)
    messages.push_back(
        {sizeof(genslc_message), d.is_error(), d.file.c_str(), d.line, d.message.c_str()});
  if (!object) return;
  genslc::api::Describer describer(arena);
  for (const auto& stage : object->stages) stages.push_back(describer.describe(stage));
  if (object->i915) i915 = describer.describe(*object->i915);
}
