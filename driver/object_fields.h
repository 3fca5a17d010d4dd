// Lists the fields of each record in an object's metadata, in the order in which they are stored.
// The records of the interface are in ir/fields.h. Any change here needs a new object_version.

#pragma once

#include <tuple>

#include "backend/gen/compiled_stage.h"
#include "backend/i915/program.h"

namespace genslc::driver {

// Each visit_fields() passes all of a record's fields to `visit`. Its structured binding stops
// compiling when the record gains a field, so no field can be forgotten.
template <class Record, class Named>
concept record_of = std::same_as<std::remove_const_t<Record>, Named>;

// Fields that objects of version 3 lack.
template <class... Fields>
struct AddedInVersion4 {
  std::tuple<Fields&...> fields;
};

template <class... Fields>
void visit_added(auto&& visit, Fields&... fields) {
  AddedInVersion4<Fields...> added{{fields...}};
  visit(added);
}

void visit_fields(record_of<gen::GeneratedInput> auto& record, auto&& visit) {
  auto& [enabled, attribute, component] = record;
  visit(enabled, attribute, component);
}

void visit_fields(record_of<gen::VertexOutputs> auto& record, auto&& visit) {
  auto& [clip_mask, cull_mask, point_size] = record;
  visit(clip_mask, cull_mask, point_size);
}

void visit_fields(record_of<gen::VertexState> auto& record, auto&& visit) {
  auto& [read_length, entry_size, vertex_id, instance_id] = record;
  visit(read_length, entry_size, vertex_id, instance_id);
}

void visit_fields(record_of<gen::TessControlState> auto& record, auto&& visit) {
  auto& [instances, entry_size, most_input_vertices, includes_primitive_id] = record;
  visit(instances, entry_size, most_input_vertices, includes_primitive_id);
}

void visit_fields(record_of<gen::TessEvaluationState> auto& record, auto&& visit) {
  auto& [domain, partitioning, output, computes_w, read_offset, read_length, entry_size] = record;
  visit(domain, partitioning, output, computes_w, read_offset, read_length, entry_size);
}

void visit_fields(record_of<gen::GeometryState> auto& record, auto&& visit) {
  auto& [input_vertices, invocations, primitive_id, vertex_handles, read_offset, read_length,
         output, vertex_size, control_data, control_data_size, has_static_count, static_count,
         entry_size, dispatch] = record;
  visit(input_vertices, invocations, primitive_id, vertex_handles, read_offset, read_length, output,
        vertex_size, control_data, control_data_size, has_static_count, static_count, entry_size,
        dispatch);
}

void visit_fields(record_of<gen::AttributeSource> auto& record, auto&& visit) {
  auto& [slot, back_face_reads_next, constant, constant_components] = record;
  visit(slot, back_face_reads_next, constant, constant_components);
}

void visit_fields(record_of<gen::DepthStencilUse> auto& record, auto&& visit) {
  auto& [tests_depth, writes_depth, tests_stencil, writes_stencil] = record;
  visit(tests_depth, writes_depth, tests_stencil, writes_stencil);
}

void visit_fields(record_of<gen::SetupState> auto& record, auto&& visit) {
  auto& [read_offset, read_length, entry_size] = record;
  visit(read_offset, read_length, entry_size);
}

void visit_fields(record_of<gen::FragmentState> auto& record, auto&& visit) {
  auto& [barycentric_modes, depth, w, sample_offsets, coverage, pixel_interpolator, attribute_count,
         read_offset, read_length, flat_mask, point_coordinate_mask, sources, kills_pixels,
         computed_depth, stencil, sample_mask, per_sample, early_tests, vector_mask, linear_mask,
         depth_stencil, post_depth_coverage, coarse, depth_plane] = record;
  visit(barycentric_modes, depth, w, sample_offsets, coverage, pixel_interpolator, attribute_count,
        read_offset, read_length, flat_mask, point_coordinate_mask, sources, kills_pixels,
        computed_depth, stencil, sample_mask, per_sample, early_tests, vector_mask, linear_mask,
        depth_stencil);
  visit_added(visit, post_depth_coverage, coarse, depth_plane);
}

void visit_fields(record_of<gen::ComputeState> auto& record, auto&& visit) {
  auto& [threads, last_thread_mask, barrier, shared_bytes, per_thread_registers] = record;
  visit(threads, last_thread_mask, barrier, shared_bytes, per_thread_registers);
}

void visit_fields(record_of<gen::LaunchState> auto& record, auto&& visit) {
  auto& [stage, start_register, push_registers, binding_table_entries, sampler_count, scratch_bytes,
         writes_memory, alternate_float_mode, outputs, vertex, tess_control, tess_evaluation,
         geometry, fragment, compute, setup] = record;
  visit(stage, start_register, push_registers, binding_table_entries, sampler_count, scratch_bytes,
        writes_memory, alternate_float_mode);
  if (gen::writes_urb(stage)) visit(outputs);
  if (stage == gen::Stage::vertex) visit(vertex);
  if (stage == gen::Stage::tess_control) visit(tess_control);
  if (stage == gen::Stage::tess_evaluation) visit(tess_evaluation);
  if (stage == gen::Stage::geometry) visit(geometry);
  if (stage == gen::Stage::fragment) visit(fragment);
  if (stage == gen::Stage::compute) visit(compute);
  if (stage == gen::Stage::setup) visit(setup);
}

void visit_fields(record_of<backend::Surface> auto& record, auto&& visit) {
  auto& [kind, index, element, format] = record;
  visit(kind, index, element, format);
}

void visit_fields(record_of<backend::SamplerSlot> auto& record, auto&& visit) {
  auto& [resource, element] = record;
  visit(resource, element);
}

void visit_fields(record_of<backend::PushRange> auto& record, auto&& visit) {
  auto& [resource, element, offset, size] = record;
  visit(resource, element, offset, size);
}

void visit_fields(record_of<backend::VertexAttribute> auto& record, auto&& visit) {
  auto& [kind, location] = record;
  visit(kind, location);
}

void visit_fields(record_of<backend::Capture> auto& record, auto&& visit) {
  auto& [stream, buffer, slot, first_component, components, offset] = record;
  visit(stream, buffer, slot, first_component, components, offset);
}

void visit_fields(record_of<backend::BindingLayout> auto& record, auto&& visit) {
  auto& [surfaces, samplers, push_ranges, attributes, per_thread_data, first_varying_slot,
         captures] = record;
  visit(surfaces, samplers, push_ranges, attributes, per_thread_data, first_varying_slot);
  visit_added(visit, captures);
}

void visit_fields(record_of<isa::Statistics> auto& record, auto&& visit) {
  auto& [instructions, sync_nops, sends, loops, spills, fills, code_bytes, cycles, busy] = record;
  auto& [alu, math, sampler, memory, output] = busy;
  visit(instructions, sync_nops, sends, loops, spills, fills, code_bytes, cycles, alu, math,
        sampler, memory, output);
}

void visit_fields(record_of<backend::Relocation> auto& record, auto&& visit) {
  auto& [id, offset] = record;
  visit(id, offset);
}

// The code is stored in .text.
void visit_fields(record_of<backend::Kernel> auto& record, auto&& visit) {
  [[maybe_unused]] auto& [simd, code, statistics, registers, relocations] = record;
  visit(simd, statistics, registers);
  visit_added(visit, relocations);
}

void visit_fields(record_of<ir::Type> auto& record, auto&& visit) {
  auto& [base, bits, rows, columns] = record;
  visit(base, bits, rows, columns);
}

void visit_fields(record_of<ir::Interface> auto& record, auto&& visit) {
  auto& [modes, inputs, outputs, resources] = record;
  visit(modes, inputs, outputs, resources);
}

void visit_fields(record_of<backend::SetupKernel> auto& record, auto&& visit) {
  auto& [state, kernel] = record;
  visit(state, kernel);
}

void visit_fields(record_of<backend::CompiledStage> auto& record, auto&& visit) {
  auto& [interface, state, layout, kernels, setup] = record;
  visit(interface, state, layout, kernels, setup);
}

void visit_fields(record_of<i915::Usage> auto& record, auto&& visit) {
  auto& [alu, texture, phases, temporaries, constants, inputs, samplers] = record;
  visit(alu, texture, phases, temporaries, constants, inputs, samplers);
}

void visit_fields(record_of<i915::InputChannel> auto& record, auto&& visit) {
  auto& [kind, index, back_index] = record;
  visit(kind, index, back_index);
}

void visit_fields(record_of<i915::InputRegister> auto& record, auto&& visit) {
  auto& [interpolation, channels] = record;
  visit(interpolation, channels);
}

void visit_fields(record_of<backend::i915::SamplerUnit> auto& record, auto&& visit) {
  auto& [resource, element] = record;
  visit(resource, element);
}

// The packet is stored in .text. The shaders `constants` and `vertex` follow these fields as IR
// text, which is empty if the shader is absent.
void visit_fields(record_of<backend::i915::CompiledProgram> auto& record, auto&& visit) {
  [[maybe_unused]] auto& [packet, usage, interface, inputs, samplers, constants, vertex] = record;
  visit(usage, interface, inputs, samplers);
}

}  // namespace genslc::driver
