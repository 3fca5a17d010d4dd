#include "driver/compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <locale>
#include <map>
#include <set>

#include "driver/hlsl.h"
#include "driver/interfaces.h"
#include "driver/ir_input.h"
#include "driver/resource_arrays.h"
#include "driver/spirv_limits.h"
#include "driver/tessellation.h"
#include "frontend/arb/program.h"
#include "frontend/files.h"
#include "frontend/large_stack.h"
#include "frontend/link/overlaps.h"
#include "frontend/link/rules.h"
#include "frontend/spirv/binary.h"
#include "frontend/spirv/instruction.h"
#include "ir/fields.h"

namespace genslc::driver {
namespace {

std::nullopt_t fail(Diagnostics& diagnostics, const std::string& file, std::string message) {
  diagnostics.push_back({.file = file, .message = std::move(message)});
  return std::nullopt;
}

std::nullopt_t fail(Diagnostics& diagnostics, const std::string& file, const ir::Error& error) {
  diagnostics.push_back(Diagnostic::of(error, file, error.location().line));
  return std::nullopt;
}

// Returns the name of the location's file, or `input` if the location has none.
const std::string& file_at(ir::Location at, std::span<const std::string> files,
                           const std::string& input) {
  const bool has_file = at.line != 0 && at.file < files.size() && !files[at.file].empty();
  return has_file ? files[at.file] : input;
}

std::nullopt_t fail(Diagnostics& diagnostics, const ir::Error& error,
                    std::span<const std::string> files, const std::string& input) {
  return fail(diagnostics, file_at(error.location(), files, input), error);
}

Diagnostic warning_of(const Mismatch& mismatch, std::span<const std::string> files,
                      const std::string& input) {
  return {Diagnostic::Severity::warning, file_at(mismatch.location, files, input),
          mismatch.location.line, mismatch.message};
}

ir::Error refusal_of(frontend::OtherStage stage) {
  return ir::Error::unsupported(stage >= frontend::OtherStage::task ? "task and mesh shaders"
                                                                    : "ray tracing shaders");
}

std::optional<Module> read_spirv(const Input& input, const Options& options,
                                 Diagnostics& diagnostics) try {
  Module module{.name = input.source.name, .is_validated = options.validate_spirv};
  module.spirv.words = words_of(input, options);
  if (options.validate_spirv) {
    check_validation_cost(module.spirv.words);
    frontend::validate_spirv(module.spirv.words);
  }
  module.spirv.import_options.entry_point =
      input.entry_point.empty() ? options.entry_point : input.entry_point;
  module.spirv.import_options.stage = input.stage;
  module.spirv.import_options.specializations = input.specializations;
  module.spirv.import_options.opengl = options.glsl.dialect >= frontend::Dialect::opengl;
  return module;
} catch (const ir::Error& error) {
  return fail(diagnostics, input.source.name, error);
}

std::optional<Module> read_assembly(const Input& input, const Options& options,
                                    Diagnostics& diagnostics) try {
  ir::Shader shader = is_ir(input.source.text) ? read_ir(input.source.text)
                                               : frontend::import_arb_program(
                                                     input.source, options.glsl.depth_texture_mode);
  if (input.stage.value_or(shader.stage()) != shader.stage())
    throw ir::Error::invalid(
        fmt::format("the header is that of a {} program", ir::name_of(shader.stage())));
  return Module{.name = input.source.name, .assembly = std::move(shader)};
} catch (const ir::Error& error) {
  return fail(diagnostics, input.source.name, error);
}

// The importer relies on some of Vulkan's rules, which a module that passed validation may still
// break. Such a module is reported as unsupported rather than as invalid.
ir::Error as_refusal(const ir::Error& error) {
  const std::string_view message = error.what();
  if (!message.starts_with(frontend::malformed_prefix)) return error;
  return ir::Error::unsupported(
      fmt::format("SPIR-V in which {}", message.substr(frontend::malformed_prefix.size())),
      error.location());
}

std::optional<ir::Shader> import(const Module& module, const Options& options,
                                 Diagnostics& diagnostics) try {
  if (module.assembly) return module.assembly;
  frontend::ImportOptions settings = module.spirv.import_options;
  std::ranges::copy(options.specializations, std::back_inserter(settings.specializations));
  settings.clip_planes = options.clip_planes;
  settings.fine_derivatives = options.fine_derivatives;
  settings.keep_unused_resources = options.keep_unused_resources;
  return frontend::import_spirv(module.spirv.words, settings);
} catch (const frontend::ImportError& error) {
  return fail(diagnostics, error.file.empty() ? module.name : error.file,
              module.is_validated ? as_refusal(error) : ir::Error(error));
}

// Returns why one stage cannot follow another in a pipeline, or an empty string if it can.
std::string conflict(ir::Stage earlier, ir::Stage later) {
  if (earlier == later) return fmt::format("the pipeline has two {} shaders", short_name(later));
  return later == ir::Stage::compute ? "a compute shader cannot be linked with other stages" : "";
}

Diagnostic unbuilt_width(const std::string& file, unsigned simd) {
  return {
      .severity = Diagnostic::Severity::warning,
      .file = file,
      .message = fmt::format(
          "SIMD{} is not built: only fragment and compute shaders have a choice of width", simd)};
}

constexpr std::pair<std::string_view, isa::Feature> extension_needs[] = {
    {"GL_ARB_texture_query_lod", isa::Feature::query_lod},
    {"GL_ARB_texture_gather", isa::Feature::gather},
    {"GL_ARB_texture_cube_map_array", isa::Feature::cube_arrays},
    {"GL_ARB_texture_multisample", isa::Feature::multisampling},
    {"GL_ARB_sample_shading", isa::Feature::multisampling},
    {"GL_ARB_gpu_shader5", isa::Feature::gather_variants},
    {"GL_EXT_gpu_shader5", isa::Feature::gather_variants},
    {"GL_OES_gpu_shader5", isa::Feature::gather_variants},
    {"GL_ARB_shader_image_load_store", isa::Feature::surface_messages},
    {"GL_ARB_shader_storage_buffer_object", isa::Feature::surface_messages},
    {"GL_ARB_shader_atomic_counters", isa::Feature::surface_messages},
    {"GL_ARB_compute_shader", isa::Feature::compute_stage},
    {"GL_ARB_tessellation_shader", isa::Feature::tessellation_stages},
    {"GL_ARB_shader_stencil_export", isa::Feature::stencil_output},
    {"GL_ARB_fragment_shader_interlock", isa::Feature::pixel_interlock},
    {"GL_ARB_post_depth_coverage", isa::Feature::post_depth_coverage},
    {"GL_ARB_shader_clock", isa::Feature::timestamp},
    {"GL_ARB_sparse_texture2", isa::Feature::sparse_residency},
    {"GL_ARB_sparse_texture_clamp", isa::Feature::query_lod},
    {"GL_NV_compute_shader_derivatives", isa::Feature::compute_stage},
    {"GL_NV_shader_atomic_int64", isa::Feature::wide_atomics}};

}  // namespace

frontend::BuiltinLimits builtin_limits_of(const isa::Target& target) {
  if (target.family == isa::Family::gen) {
    return {{"MaxVertexAttribs", target.limits.vertex_attributes},
            {"MaxFragmentInputComponents", 4 * target.limits.fragment_attributes}};
  }
  const i915::Usage& limits = i915::limits;
  return {{"MaxDrawBuffers", 1},
          {"MaxTextureImageUnits", limits.samplers},
          {"MaxCombinedTextureImageUnits", limits.samplers},
          {"MaxVertexTextureImageUnits", 0},
          {"MaxFragmentUniformVectors", limits.constants},
          {"MaxFragmentUniformComponents", 4 * limits.constants},
          {"MaxVaryingVectors", limits.inputs},
          {"MaxVaryingFloats", 4 * limits.inputs},
          {"MaxVaryingComponents", 4 * limits.inputs}};
}

void describe_target_to_glsl(Options& options) {
  const isa::Target& target = *options.pipeline.target;
  std::string macro = fmt::format("GENSLC_TARGET_{}", target.name);
  for (char& c : macro) c = std::toupper(c, std::locale::classic());
  options.glsl.defines.insert(options.glsl.defines.begin(), {macro, "1"});
  options.glsl.limits.merge(builtin_limits_of(target));
  for (const auto& [name, need] : extension_needs) {
    if (!target.has(need)) options.glsl.missing_extensions.push_back(name);
  }
  options.glsl.missing_extensions.emplace_back("GL_NV_viewport_array2");
  // OpenGL would let such an image have any format, and no data port can read them all.
  if (options.glsl.dialect == frontend::Dialect::opengl)
    options.glsl.missing_extensions.emplace_back("GL_EXT_shader_image_load_formatted");
}

std::vector<uint32_t> words_of(const Input& input, const Options& options) {
  const auto& [name, text] = input.source;
  if (text.size() > frontend::max_source_bytes) {
    throw ir::Error::over_limit(
        fmt::format("the module is over {} MiB", frontend::max_source_bytes >> 20));
  }
  if (frontend::is_spirv(text)) return frontend::spirv_words(text);
  if (name.ends_with(".spv")) throw ir::Error::invalid("invalid SPIR-V: it lacks the magic number");
  std::optional<unsigned> version = options.glsl.spirv_minor_version;
  if (!version) version = frontend::minor_version_in_header(text);
  return version ? frontend::assemble_spirv(text, *version) : frontend::assemble_spirv(text);
}

std::optional<std::vector<Module>> to_spirv(std::span<const Input> inputs, const Options& options,
                                            Diagnostics& diagnostics) {
  std::vector<Module> modules;
  std::map<frontend::SourceStage, std::vector<frontend::Source>> glsl;
  std::map<frontend::SourceStage, frontend::Linkage> linkages;
  bool succeeded = true;
  const auto add = [&](std::optional<Module> module) {
    succeeded &= module.has_value();
    if (module) modules.push_back(std::move(*module));
  };
  for (const Input& input : inputs) {
    if (frontend::is_arb_program(input.source.text) || is_ir(input.source.text)) {
      add(read_assembly(input, options, diagnostics));
      continue;
    }
    if (is_spirv(input)) {
      add(read_spirv(input, options, diagnostics));
      continue;
    }
    const std::optional<frontend::SourceStage> stage = stage_of_source(input);
    if (!stage) {
      return fail(diagnostics, input.source.name,
                  "the stage is unknown: use a suffix such as .frag, -fshader-stage= or "
                  "#pragma shader_stage()");
    }
    if (const auto* other = std::get_if<frontend::OtherStage>(&*stage);
        other && !options.stops_at_spirv)
      return fail(diagnostics, input.source.name, refusal_of(*other));
    if (is_hlsl(input)) {
      add(read_hlsl(input, *stage, options, diagnostics));
    } else {
      glsl[*stage].push_back(input.source);
      linkages[*stage] = input.linkage;
    }
  }
  for (const auto& [stage, sources] : glsl) {
    const size_t earlier = diagnostics.size();
    auto spirv = frontend::compile_glsl(stage, sources, options.glsl, diagnostics);
    frontend::link::name_overlapping_variables(stage, sources, options.glsl,
                                               std::span(diagnostics).subspan(earlier));
    if (spirv)
      modules.push_back({sources.front().name, std::move(*spirv), {}, linkages[stage], true});
    succeeded &= spirv.has_value();
  }
  return succeeded ? std::optional(std::move(modules)) : std::nullopt;
}

std::optional<ImportedPipeline> to_ir(std::span<const Module> modules, const Options& options,
                                      Diagnostics& diagnostics) {
  ImportedPipeline pipeline;
  auto& [shaders, names] = pipeline;
  std::vector<frontend::link::Stage> stages;
  for (const Module& module : modules) {
    std::optional<ir::Shader> shader = import(module, options, diagnostics);
    if (!shader) return std::nullopt;
    if (shader->layout) {
      if (modules.size() > 1)
        return fail(diagnostics, module.name, "a shader with a fixed layout cannot be linked");
      shaders.push_back(std::move(*shader));
      names.push_back(module.name);
      return pipeline;
    }
    size_resource_arrays(*shader, options.pipeline.key);
    const auto position = [](const ir::Shader& s) { return pipeline_position(s.stage()); };
    const auto place = std::ranges::upper_bound(shaders, position(*shader), {}, position);
    names.insert(names.begin() + (place - shaders.begin()), module.name);
    stages.insert(stages.begin() + (place - shaders.begin()),
                  {module.spirv.declarations.get(), module.linkage});
    shaders.insert(place, std::move(*shader));
  }
  for (size_t i = 1; i < shaders.size(); ++i) {
    std::string reason = conflict(shaders[i - 1].stage(), shaders[i].stage());
    if (!reason.empty()) return fail(diagnostics, names[i], std::move(reason));
  }
  if (!frontend::link::check_stages(stages, options.glsl, diagnostics)) return std::nullopt;
  try {
    complete_tessellation(shaders, names, options.pipeline.key);
  } catch (const ir::Error& error) {
    return fail(diagnostics, names[shaders[0].stage() == ir::Stage::vertex ? 1 : 0], error);
  }
  for (size_t i = 1; i < shaders.size(); ++i) {
    if (const std::optional<ir::Error> error = find_mismatch(shaders[i - 1], shaders[i])) {
      return fail(diagnostics, *error, shaders[i].files, names[i]);
    }
  }
  const bool is_vulkan = std::ranges::none_of(modules, [](const Module& module) {
    return module.assembly || module.spirv.import_options.opengl;
  });
  for (size_t i = 1; is_vulkan && i < shaders.size(); ++i) {
    for (const Mismatch& mismatch : find_vulkan_mismatches(std::span(shaders).first(i), shaders[i],
                                                           options.glsl.vulkan_minor_version))
      diagnostics.push_back(warning_of(mismatch, shaders[i].files, names[i]));
  }
  share_initialisers(shaders);
  return pipeline;
}

std::optional<Object> to_object(ImportedPipeline pipeline, const Options& options,
                                Diagnostics& diagnostics) {
  std::vector<std::vector<std::string>> files;
  for (const ir::Shader& shader : pipeline.shaders) files.push_back(shader.files);
  const unsigned simd = options.pipeline.simd;
  const bool ignores_width = simd > 8 && !pipeline.shaders.empty() &&
                             is_pre_rasterization(pipeline.shaders.back().stage());
  try {
    std::vector<backend::StageAnalysis> analyses;
    PipelineOptions settings = options.pipeline;
    if (options.analyse) settings.analyses = &analyses;
    std::set<std::pair<size_t, std::string>> reported;
    settings.on_unwritten_input = [&](size_t i, const ir::Varying& input, ir::Location read) {
      const std::optional<Mismatch> mismatch = describe_unwritten(input, read);
      if (mismatch && reported.emplace(i, mismatch->message).second)
        diagnostics.push_back(warning_of(*mismatch, files[i], pipeline.names[i]));
    };
    Object object = compile_pipeline(std::move(pipeline.shaders), settings);
    object.analyses = std::move(analyses);
    if (ignores_width) diagnostics.push_back(unbuilt_width(pipeline.names.back(), simd));
    return object;
  } catch (const StageError& error) {
    return fail(diagnostics, error, files[error.shader], pipeline.names[error.shader]);
  }
}

std::optional<Object> compile(std::span<const Input> inputs, const Options& options,
                              Diagnostics& diagnostics) {
  std::optional<Object> object;
  frontend::with_large_stack([&] {
    const auto modules = to_spirv(inputs, options, diagnostics);
    auto pipeline = modules ? to_ir(*modules, options, diagnostics) : std::nullopt;
    if (pipeline) object = to_object(std::move(*pipeline), options, diagnostics);
  });
  return object;
}

}  // namespace genslc::driver
