// The functions of the C interface that create a compiler, compile, and read a result.

#include "driver/api/boundary.h"
#include "driver/api/request.h"
#include "driver/api/result.h"
#include "driver/assembly.h"
#include "driver/build_id.h"
#include "frontend/large_stack.h"

using namespace genslc;
using namespace genslc::api;

namespace {

genslc_device describe_device(const genslc_compiler& compiler) {
  const isa::Target& target = *compiler.target;
  const bool is_i915 = target.family == isa::Family::i915;
  return {
      .size = sizeof(genslc_device),
      .target = compiler.name.c_str(),
      .description = compiler.description.c_str(),
      .build_id = compiler.build_id.c_str(),
      .is_i915 = is_i915,
      .takes_glsl = GENSLC_WITH_GLSLANG,
      .has_float16 = !is_i915,
      .has_float64 = !is_i915,
      .has_int64 = !is_i915,
      .has_stencil_output = target.has(isa::Feature::stencil_output),
      .has_device_addresses = target.has(isa::Feature::global_memory),
      .max_workgroup_invocations = std::min(32 * target.limits.threads_per_group, 1024U),
      .max_shared_bytes = target.limits.shared_bytes,
      .max_surfaces = is_i915 ? i915::limits.samplers : target.limits.binding_table_entries,
      .max_vertex_attributes = is_i915 ? 16 : target.limits.vertex_attributes,
      .max_varying_locations = is_i915 ? i915::limits.inputs : target.limits.fragment_attributes,
      .ir_version = GENSLC_IR_VERSION,
      .max_workgroup_threads = target.limits.threads_per_group,
      .has_bindless_heap = target.has(isa::Feature::bindless_surfaces),
      .has_transform_feedback = target.has(isa::Feature::stream_output),
      .has_shading_rate = target.has(isa::Feature::coarse_pixels),
      .has_float_controls = target.has(isa::Feature::denormal_control),
      .has_int64_atomics = target.has(isa::Feature::wide_atomics),
      .has_fragment_interlock = target.has(isa::Feature::pixel_interlock),
      .has_post_depth_coverage = target.has(isa::Feature::post_depth_coverage),
      .has_sparse_residency = target.has(isa::Feature::sparse_residency)};
}

const driver::Object& object_of(const genslc_result* result) {
  require(result != nullptr && result->object.has_value());
  return *result->object;
}

}  // namespace

const char* genslc_status_text(genslc_status status) {
  constexpr const char* texts[] = {"success",        "invalid argument", "invalid shader",
                                   "not supported",  "over a limit",     "out of memory",
                                   "internal error", "cache miss"};
  return static_cast<size_t>(status) < std::size(texts) ? texts[status] : "unknown status";
}

genslc_status genslc_create_compiler(const genslc_compiler_info* given,
                                     genslc_compiler** compiler) {
  return guarded([&] {
    require(compiler != nullptr);
    *compiler = nullptr;
    const genslc_compiler_info info = sized_copy(given);
    const isa::Target* target =
        info.device ? isa::find_target_for_device(info.device) : &isa::default_target();
    if (target == nullptr) return GENSLC_UNSUPPORTED;
    *compiler = new genslc_compiler{info, target, std::string(target->name),
                                    std::string(target->description), driver::build_id()};
    (*compiler)->device = describe_device(**compiler);
    return GENSLC_OK;
  });
}

void genslc_destroy_compiler(genslc_compiler* compiler) { delete compiler; }

const genslc_device* genslc_get_device(const genslc_compiler* compiler) {
  return compiler != nullptr ? &compiler->device : nullptr;
}

genslc_status genslc_compile(const genslc_compiler* compiler, const genslc_pipeline_info* info,
                             genslc_result** result) {
  return guarded([&] {
    require(result != nullptr);
    *result = nullptr;
    require(compiler != nullptr);
    const Request request(*compiler, info);
    driver::Diagnostics diagnostics;
    std::optional<driver::Object> object;
    frontend::with_large_stack([&] { object = request.compile(diagnostics); });
    const auto error = std::ranges::find_if(diagnostics, &driver::Diagnostic::is_error);
    const genslc_status status = object                       ? GENSLC_OK
                                 : error != diagnostics.end() ? status_of(error->kind)
                                                              : GENSLC_INTERNAL_ERROR;
    *result = new genslc_result(request.cache_key(), std::move(object), std::move(diagnostics));
    for (const genslc_message& message : (*result)->messages) {
      if (compiler->info.log != nullptr) compiler->info.log(compiler->info.user_data, &message);
    }
    return status;
  });
}

void genslc_destroy_result(genslc_result* result) { delete result; }

const genslc_stage* genslc_get_stage(const genslc_result* result, size_t index) {
  return result != nullptr && index < result->stages.size() ? &result->stages[index] : nullptr;
}

const genslc_message* genslc_get_message(const genslc_result* result, size_t index) {
  return result != nullptr && index < result->messages.size() ? &result->messages[index] : nullptr;
}

genslc_status genslc_write_assembly(const genslc_result* result, size_t stage, size_t kernel,
                                    char* buffer, size_t* size) {
  return guarded([&] {
    const driver::Object& object = object_of(result);
    require(object.i915
                ? stage == 0 && kernel == 0
                : stage < object.stages.size() && kernel < object.stages[stage].kernels.size());
    const std::string text = object.i915
                                 ? driver::object_assembly(object)
                                 : driver::kernel_assembly(*object.target, object.stages[stage],
                                                           object.stages[stage].kernels[kernel]);
    return write_out(std::as_bytes(std::span(text.c_str(), text.size() + 1)), buffer, size);
  });
}

genslc_status genslc_write_object(const genslc_result* result, void* buffer, size_t* size) {
  return guarded([&] {
    const std::vector<uint8_t> file = driver::write_object(object_of(result));
    return write_out(std::as_bytes(std::span(file)), buffer, size);
  });
}
