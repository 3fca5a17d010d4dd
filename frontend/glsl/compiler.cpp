// glslang makes SPIR-V from OpenGL GLSL of any version as long as it is not told that it will:
// telling it brings in the rules of GL_ARB_gl_spirv, which refuse most real shaders.

#include "frontend/glsl/compiler.h"

#include <SPIRV/GlslangToSpv.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "frontend/glsl/encoding_faults.h"
#include "frontend/glsl/link_units.h"
#include "frontend/glsl/log.h"
#include "frontend/glsl/out_arguments.h"
#include "frontend/glsl/refusals.h"
#include "frontend/glsl/shader_object.h"
#include "frontend/large_stack.h"

namespace genslc::frontend {
namespace {

constexpr uint32_t spirv_1_0 = 0x10000;

void ensure_error(const std::string& file, Diagnostics& diagnostics) {
  if (std::ranges::none_of(diagnostics, &Diagnostic::is_error)) {
    diagnostics.push_back(
        Diagnostic::of(ir::Error::internal("glslang failed and gave no reason"), file));
  }
}

std::vector<uint32_t> generate(const glslang::TIntermediate& tree, const GlslOptions& options,
                               const std::string& file, Diagnostics& diagnostics) {
  glslang::SpvOptions settings;
  settings.generateDebugInfo = options.line_information;
  spv::SpvBuildLogger logger;
  std::vector<uint32_t> words;
  glslang::GlslangToSpv(tree, words, &logger, &settings);
  // Whatever it says, the module is wrong.
  if (const std::string said = logger.getAllMessages(); !said.empty()) {
    diagnostics.push_back(Diagnostic::of(
        ir::Error::unsupported(said.substr(0, said.find('\n')) + " (in glslang)"), file));
    return {};
  }
  if (!has_whole_instructions(words)) {
    diagnostics.push_back(
        Diagnostic::of(ir::Error::over_limit("an array initialiser has over 65,532 elements, which "
                                             "SPIR-V cannot hold; put them in a buffer"),
                       file));
    return {};
  }
  words[1] = std::max(words[1], spirv_1_0);
  return words;
}

std::vector<uint32_t> parse_and_link(EShLanguage language, std::span<ShaderObject> objects,
                                     unsigned newer_version, const GlslOptions& options,
                                     LinkUnits& units, Diagnostics& diagnostics) {
  std::deque<glslang::TShader> shaders;
  glslang::TProgram program;
  bool succeeded = true;
  for (ShaderObject& object : objects) {
    glslang::TShader& shader = shaders.emplace_back(language);
    succeeded &= object.parse(shader, newer_version);
    read_log(shader.getInfoLog(), object.name(), diagnostics);
    program.addShader(&shader);
  }
  const ShaderObject& first = objects.front();
  if (succeeded) {
    units.read_objects(shaders);
    const bool maps =
        options.assign_bindings || options.assign_locations || !options.binding_bases.empty();
    succeeded = program.link(first.messages()) && (!maps || program.mapIO());
    read_log(program.getInfoLog(), first.name(), diagnostics);
  }
  if (succeeded) {
    units.read_linked_stage(*program.getIntermediate(language));
    return generate(*program.getIntermediate(language), options, first.name(), diagnostics);
  }
  ensure_error(first.name(), diagnostics);
  return {};
}

// The module, or no words.
std::vector<uint32_t> attempt(EShLanguage language, std::span<ShaderObject> objects,
                              unsigned newer_version, const GlslOptions& options, LinkUnits& units,
                              Diagnostics& diagnostics) {
  std::set<TableKey> tables;
  for (const ShaderObject& object : objects)
    tables.insert(object.table_key(language, newer_version));
  std::vector<uint32_t> words;
  with_shared_tables(tables, [&] {
    words = parse_and_link(language, objects, newer_version, options, units, diagnostics);
  });
  return words;
}

// Drivers accept in old versions much that glslang has only in newer ones.
std::vector<uint32_t> attempt_newer_versions(EShLanguage language, std::span<ShaderObject> objects,
                                             const GlslOptions& options, LinkUnits& units,
                                             Diagnostics& diagnostics) {
  const ShaderObject& first = objects.front();
  if (!first.is_opengl() || options.strict_version || options.forced_version) return {};
  if (!first.can_be_desktop()) return {};
  Diagnostics furthest = diagnostics;
  for (const unsigned version : {150U, 460U}) {
    if (version < first.version().number) continue;
    Diagnostics newer;
    std::vector<uint32_t> words = attempt(language, objects, version, options, units, newer);
    if (words.empty()) {
      if (gets_further(newer, furthest)) furthest = std::move(newer);
      continue;
    }
    Diagnostic reason = *std::ranges::find_if(diagnostics, &Diagnostic::is_error);
    reason.severity = Diagnostic::Severity::warning;
    reason.message = fmt::format("compiled as GLSL {} because of: {}", version, reason.message);
    diagnostics = {reason};
    return words;
  }
  diagnostics = std::move(furthest);
  return {};
}

std::vector<uint32_t> translate(EShLanguage language, std::span<ShaderObject> objects,
                                const GlslOptions& options, LinkUnits& units,
                                Diagnostics& diagnostics) {
  // Below 4.60 glslang silently computes some 64-bit integer built-ins in double.
  const bool needs_newest = std::ranges::any_of(objects, [](const ShaderObject& object) {
    return object.is_opengl() && object.text().extension_line("GL_ARB_gpu_shader_int64") != 0;
  });
  std::vector<uint32_t> words =
      attempt(language, objects, needs_newest ? 460 : 0, options, units, diagnostics);
  if (words.empty()) return attempt_newer_versions(language, objects, options, units, diagnostics);
  return words;
}

std::string preprocessed(ir::Stage stage, std::span<ShaderObject> objects) {
  std::string all;
  for (ShaderObject& object : objects) {
    std::string text, log;
    all += object.preprocess(stage, text, log) ? text : object.text().text();
  }
  return all;
}

ImportOptions import_options_for(std::span<const ShaderObject> objects, Dialect dialect) {
  ImportOptions options{.opengl = objects.front().is_opengl() || dialect == Dialect::opengl_spirv};
  for (const ShaderObject& object : objects) {
    options.has_precise |= object.text().has_tokens({"precise"});
    for (const char* color : {"gl_Color", "gl_SecondaryColor"}) {
      if (options.opengl && object.text().has_tokens({"smooth", "in", "vec4", color})) {
        options.smooth_colors.emplace_back(color);
      }
    }
  }
  return options;
}

std::optional<SpirvModule> compile_under_alias(ir::Stage stage, std::span<const Source> sources,
                                               GlslOptions options, Diagnostics& diagnostics) {
  options.defines.push_back({std::string(temporary_name), std::string(temporary_alias)});
  std::optional<SpirvModule> module = compile_glsl(stage, sources, options, diagnostics);
  if (module) restore_temporary_name(module->words);
  return module;
}

}  // namespace

std::optional<SpirvModule> compile_glsl(ir::Stage stage, std::span<const Source> sources,
                                        const GlslOptions& options, Diagnostics& diagnostics) {
  std::vector<ShaderObject> objects;
  for (const Source& source : sources) {
    if (const std::optional<Diagnostic> fault = objects.emplace_back(source, options).fault()) {
      diagnostics.push_back(*fault);
      return std::nullopt;
    }
  }
  Diagnostics own;
  LinkUnits units(objects);
  std::vector<uint32_t> words;
  bool needs_alias = false;
  with_large_stack([&] {
    words = translate(language_of(stage), objects, options, units, own);
    if (std::ranges::any_of(objects, &ShaderObject::may_hide_lookups) &&
        widens_a_depth_comparison(words)) {
      for (ShaderObject& object : objects) object.expand_macros(stage);
      own.clear();
      words = translate(language_of(stage), objects, options, units, own);
    }
    if (!units.check(options, own)) return;
    if (words.empty()) return name_missing_features(objects, own);
    for (const ShaderObject& object : objects) {
      for (std::string_view name : object.file_names()) restore_file_name(words, name);
    }
    needs_alias = !evaluate_out_indices_first(
        words, sources[0].name, [&] { return preprocessed(stage, objects); }, own);
  });
  if (needs_alias && std::ranges::count(options.defines, temporary_name, &Define::name) == 0)
    return compile_under_alias(stage, sources, options, diagnostics);
  diagnostics.insert(diagnostics.end(), own.begin(), own.end());
  if (words.empty() || std::ranges::any_of(own, &Diagnostic::is_error)) return std::nullopt;
  return SpirvModule{std::move(words), import_options_for(objects, options.dialect), units.stage()};
}

std::optional<std::string> preprocess_glsl(const Source& source, const GlslOptions& options,
                                           Diagnostics& diagnostics,
                                           std::optional<ir::Stage> stage) {
  ShaderObject object(source, options);
  if (const std::optional<Diagnostic> fault = object.fault()) {
    diagnostics.push_back(*fault);
    return std::nullopt;
  }
  std::optional<std::string> output;
  with_large_stack([&] {
    std::string log;
    if (!object.preprocess(stage.value_or(ir::Stage::vertex), output.emplace(), log))
      output.reset();
    read_log(log, source.name, diagnostics);
  });
  if (!output) ensure_error(source.name, diagnostics);
  return output;
}

std::string glslang_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("{}.{}.{}", version.major, version.minor, version.patch);
}

}  // namespace genslc::frontend
