// Checks that objects written by earlier releases still read back completely. Beside each object is
// a JSON file with every field as that release read it. A field that was added since then may have
// any value.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "driver/object.h"
#include "frontend/files.h"
#include "ir/fields.h"
#include "ir/text.h"

namespace {

using namespace genslc;
using Json = nlohmann::json;
namespace fs = std::filesystem;

}  // namespace

// Fields are compared by name, so the test notices a change of order even if the reader and the
// writer both make it.
#define FIELDS(Record, ...)                                                     \
  template <>                                                                   \
  struct nlohmann::adl_serializer<Record> {                                     \
    static void to_json(Json& nlohmann_json_j, const Record& nlohmann_json_t) { \
      NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))  \
    }                                                                           \
  }

template <class Item>
struct nlohmann::adl_serializer<std::optional<Item>> {
  static void to_json(Json& json, const std::optional<Item>& item) {
    if (item) json = *item;
  }
};

template <>
struct nlohmann::adl_serializer<ir::Shader> {
  static void to_json(Json& json, const ir::Shader& shader) { json = ir::print(shader); }
};

FIELDS(ir::Type, base, bits, rows, columns);
FIELDS(ir::Location, file, line);
FIELDS(ir::Varying, name, type, declared_element, builtin, location, component, blend_index,
       interpolation, sampling, invariant, per_patch, two_sided, places);
FIELDS(ir::Member, name, type, kind, offset, array_size, array_stride, matrix_stride, row_major);
FIELDS(ir::Resource, name, kind, set, binding, array_size, size, is_volatile, initial_data, members,
       dimension, arrayed, multisampled, shadow, texel_kind, format);
FIELDS(ir::Modes, stage, workgroup_size, early_fragment_tests, depth_layout, per_sample,
       input_vertices, output_vertices, invocations, primitive, spacing, winding, point_mode,
       patch_slots, vertex_slots, constant_vertex_count, control_bits);
FIELDS(ir::Interface, modes, inputs, outputs, resources);

FIELDS(gen::VertexOutputs, clip_distance_mask, cull_distance_mask, writes_point_size);
FIELDS(gen::GeneratedInput, enabled, attribute, component);
FIELDS(gen::VertexState, read_length, entry_size, vertex_id, instance_id);
FIELDS(gen::TessControlState, instances, entry_size, most_input_vertices, includes_primitive_id);
FIELDS(gen::TessEvaluationState, domain, partitioning, output, computes_w, read_offset, read_length,
       entry_size);
FIELDS(gen::GeometryState, input_vertices, invocations, includes_primitive_id,
       includes_vertex_handles, read_offset, read_length, output, vertex_size, control_data,
       control_data_size, has_static_count, static_count, entry_size, dispatch);
FIELDS(gen::AttributeSource, slot, back_face_reads_next, constant, constant_components);
FIELDS(gen::DepthStencilUse, tests_depth, writes_depth, tests_stencil, writes_stencil);
FIELDS(gen::FragmentState, barycentric_modes, uses_depth, uses_w, uses_sample_offsets,
       uses_coverage, uses_pixel_interpolator, attribute_count, read_offset, read_length, flat_mask,
       point_coordinate_mask, sources, kills_pixels, computed_depth, writes_stencil,
       writes_sample_mask, per_sample, early_tests, vector_mask, linear_mask, depth_stencil);
FIELDS(gen::ComputeState, threads_per_group, last_thread_mask, uses_barrier, shared_bytes,
       per_thread_registers);
FIELDS(gen::SetupState, read_offset, read_length, entry_size);
FIELDS(gen::LaunchState, stage, start_register, push_registers, binding_table_entries,
       sampler_count, scratch_bytes, writes_memory, alternate_float_mode, outputs, vertex,
       tess_control, tess_evaluation, geometry, fragment, compute, setup);

FIELDS(isa::Statistics::UnitCycles, alu, math, sampler, memory, output);
FIELDS(isa::Statistics, instructions, sync_nops, sends, loops, spills, fills, code_bytes, cycles,
       busy);
FIELDS(backend::Surface, kind, index, element, format);
FIELDS(backend::SamplerSlot, resource, element);
FIELDS(backend::PushRange, resource, element, offset, size);
FIELDS(backend::VertexAttribute, kind, location);
FIELDS(backend::BindingLayout, surfaces, samplers, push_ranges, attributes, per_thread_data,
       first_varying_slot);
FIELDS(backend::Kernel, simd, code, statistics, registers);
FIELDS(backend::SetupKernel, state, kernel);
FIELDS(backend::CompiledStage, interface, state, layout, kernels, setup);

FIELDS(backend::RegisterPeak::Holder, location, bytes);
FIELDS(backend::RegisterPeak, registers, location, holders);
FIELDS(backend::KernelAnalysis::Note, location, live_registers);
FIELDS(backend::KernelAnalysis, notes, peak, before_spilling);
FIELDS(backend::DroppedWidth, simd, reason, peak);
FIELDS(backend::StageAnalysis, files, kernels, dropped);

FIELDS(i915::Usage, alu, texture, phases, temporaries, constants, inputs, samplers);
FIELDS(i915::InputChannel, kind, index, back_index);
FIELDS(i915::InputRegister, interpolation, channels);
FIELDS(backend::i915::SamplerUnit, resource, element);
FIELDS(backend::i915::CompiledProgram, packet, usage, interface, inputs, samplers, constants,
       vertex);

namespace {

Json fields_of(const driver::Object& object) {
  return {{"target", object.target->name},
          {"stages", object.stages},
          {"i915", object.i915},
          {"analyses", object.analyses}};
}

void expect_fields(const Json& found, const Json& expected) {
  for (const Json& change : Json::diff(expected, found)) {
    const Json::json_pointer path(change["path"].get<std::string>());
    const bool is_new_field = change["op"] == "add" && expected[path.parent_pointer()].is_object();
    EXPECT_TRUE(is_new_field) << change;
  }
}

driver::Object object_in(const fs::path& path) {
  const std::string bytes = frontend::read_source(path).value();
  return driver::read_object({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
}

std::vector<fs::path> released_objects() {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(GENSLC_RELEASED_FILES)) {
    if (entry.path().extension() == ".o") paths.push_back(entry);
  }
  return paths;
}

// x.g.o was made with -g, and x.o without. Both have their fields in x.fields.json.
Json released_fields(fs::path path) {
  const bool has_analyses = path.replace_extension().extension() == ".g";
  if (has_analyses) path.replace_extension();
  Json fields = Json::parse(frontend::read_source(path += ".fields.json").value());
  if (!has_analyses) fields["analyses"].clear();
  return fields;
}

class ReleasedObject : public testing::TestWithParam<fs::path> {};

TEST_P(ReleasedObject, HasEveryFieldThatItsReleaseRead) {
  // The next release's JSON is taken from this.
  RecordProperty("fields", fields_of(object_in(GetParam())).dump());
  expect_fields(fields_of(object_in(GetParam())), released_fields(GetParam()));
}

TEST_P(ReleasedObject, LosesNothingWhenItIsCopied) {
  const driver::Object copy = driver::read_object(driver::write_object(object_in(GetParam())));
  expect_fields(fields_of(copy), released_fields(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(, ReleasedObject, testing::ValuesIn(released_objects()));

}  // namespace
