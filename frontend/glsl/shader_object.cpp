#include "frontend/glsl/shader_object.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "frontend/glsl/builtin_limits.h"
#include "frontend/glsl/repairs.h"
#include "frontend/glsl/size_check.h"

namespace genslc::frontend {
namespace {

// Files without guards may be included again and again.
constexpr size_t max_included_bytes = size_t{64} << 20;

constexpr std::string_view include_extension = "#extension GL_GOOGLE_include_directive : enable\n";
// Only while this extension is on may a macro whose name starts with GL_ be removed.
constexpr std::string_view unlock_macros = "#extension GL_EXT_spirv_intrinsics : enable\n";
constexpr std::string_view lock_macros = "#extension GL_EXT_spirv_intrinsics : disable\n";

// Every desktop version contains it, but glslang does not know its name.
constexpr std::string_view draw_buffers_extension = "GL_ARB_draw_buffers";

// It gives ES the desktop's image formats, which glslang has only under a desktop version.
constexpr std::string_view image_formats_extension = "GL_NV_image_formats";

// Extensions that glslang lacks, or has only in part, and that a later version contains.
constexpr std::string_view extensions_in_core[] = {
    "GL_ARB_arrays_of_arrays",        "GL_EXT_gpu_shader4",
    "GL_ARB_shader_precision",        "GL_ARB_texture_query_levels",
    "GL_ARB_fragment_layer_viewport", image_formats_extension};

// Built-ins that glslang lacks or mistranslates. GLSL 4.40 defines noise to be zero.
struct Substitute {
  std::string_view name, definition;
};
constexpr Substitute substitutes[] = {
    {"ftransform", "() (gl_ModelViewProjectionMatrix * gl_Vertex)"},
    {"noise1", "(x) 0.0"},
    {"noise2", "(x) vec2(0.0)"},
    {"noise3", "(x) vec3(0.0)"},
    {"noise4", "(x) vec4(0.0)"},
    {"gl_InstanceIDARB", " gl_InstanceID"},
};

class Includer : public glslang::TShader::Includer {
 public:
  // Without a mode to repair them for, files are given as they are.
  Includer(IncludeFiles& files, const GlslOptions& options,
           std::optional<DepthTextureMode> depth_mode = std::nullopt)
      : files_(files), options_(options), depth_mode_(depth_mode) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    const IncludeFiles::File* file =
        excess(depth).empty() ? files_.beside(includer, name) : nullptr;
    return file != nullptr ? result(*file) : nullptr;
  }

  IncludeResult* includeSystem(const char* name, const char*, size_t depth) override {
    if (const std::string_view reason = excess(depth); !reason.empty()) return failure(reason);
    const IncludeFiles::File* file = files_.in_directories(name);
    return file != nullptr ? result(*file) : failure("cannot find or open the file");
  }

  void releaseInclude(IncludeResult*) override {}

 private:
  // Once a limit is met it stays met, or a file that includes itself twice would take for ever.
  std::string_view excess(size_t depth) {
    if (results_.size() > max_includes || bytes_ > max_included_bytes)
      excess_ = "too many includes";
    if (depth > max_include_depth) excess_ = "includes nest too deeply";
    return excess_;
  }

  IncludeResult* result(const IncludeFiles::File& file) {
    if (options_.on_include) options_.on_include(file.source);
    if (!file.fault.empty()) return failure(file.fault);
    const std::string& text =
        depth_mode_ ? repaired_.emplace_back(file.repairs.apply(files_.facts(), *depth_mode_))
                    : file.source.text;
    bytes_ += text.size();
    return &results_.emplace_back(file.source.name, text.data(), text.size(), nullptr);
  }

  // To glslang, a result without a name is an error message.
  IncludeResult* failure(std::string_view message) {
    return &results_.emplace_back("", message.data(), message.size(), nullptr);
  }

  IncludeFiles& files_;
  const GlslOptions& options_;
  std::optional<DepthTextureMode> depth_mode_;
  std::deque<std::string> repaired_;
  std::deque<IncludeResult> results_;
  size_t bytes_ = 0;
  std::string_view excess_;
};

}  // namespace

ShaderObject::ShaderObject(const Source& source, const GlslOptions& options)
    : name_(source.name),
      text_(source.text),
      options_(options),
      version_(options.forced_version.value_or(
          text_.version().value_or(Version{options.default_version}))),
      includes_(options),
      defines_(options.defines) {}

TableKey ShaderObject::table_key(EShLanguage stage, unsigned newer_version) const {
  return {stage,
          newer_version != 0 ? newer_version : version_.number,
          version_.compatibility,
          text_.version().has_value(),
          newer_version != 0 || overrides_version(),
          messages()};
}

std::vector<std::string_view> ShaderObject::file_names() const {
  std::vector<std::string_view> names = {name_};
  for (const auto& [name, file] : includes_.opened()) names.push_back(name);
  return names;
}

bool ShaderObject::is_opengl() const {
  return options_.dialect == Dialect::opengl ||
         (options_.dialect == Dialect::automatic && !version_.exists_in_vulkan());
}

EShMessages ShaderObject::messages() const {
  // OpenGL source stops at its first error, since it may yet be tried under another version.
  unsigned rules = options_.hlsl_offsets ? EShMsgHlslOffsets : EShMsgDefault;
  if (!is_opengl()) rules |= EShMsgSpvRules | EShMsgCascadingErrors;
  if (!is_opengl() && options_.dialect != Dialect::opengl_spirv) rules |= EShMsgVulkanRules;
  if (options_.embed_source) rules |= EShMsgDebugInfo;
  return EShMessages(rules);
}

bool ShaderObject::can_be_desktop() const {
  return !version_.is_es() || text_.extension_line(image_formats_extension) != 0;
}

std::optional<Diagnostic> ShaderObject::fault() {
  std::optional<Diagnostic> found = text_.fault();
  // glslang crashes on it.
  if (const uint32_t line = text_.extension_line("GL_ARB_bindless_texture")) {
    found = Diagnostic::of(ir::Error::unsupported("GL_ARB_bindless_texture"), name_, line);
  }
  if (!found) return check_size(name_, text_, options_.defines, includes_);
  found->file = name_;
  return found;
}

bool ShaderObject::parse(glslang::TShader& shader, unsigned newer_version) {
  if (is_opengl()) text_.remove_extension(draw_buffers_extension);
  if (newer_version != 0) {
    for (std::string_view extension : extensions_in_core) text_.remove_extension(extension);
  }
  // The size check has opened every include, so their facts are known.
  SourceFacts& facts = includes_.facts();
  const std::string preamble = make_preamble() + parsing_macros(shader.getStage(), newer_version);
  const Repairs of_preamble(preamble, facts), of_text(text_.text(), facts);
  preamble_ = of_preamble.apply(facts, depth_mode());
  repaired_ = of_text.apply(facts, depth_mode());
  give_text(shader, repaired_);
  set_mapping(shader);
  Includer includer(includes_, options_, depth_mode());
  const TBuiltInResource limits = glslang_limits(options_.limits);
  if (newer_version != 0) {
    return shader.parse(&limits, static_cast<int>(newer_version), ECompatibilityProfile, true,
                        false, messages(), includer);
  }
  return shader.parse(&limits, static_cast<int>(version_.number), profile(), overrides_version(),
                      false, messages(), includer);
}

bool ShaderObject::preprocess(ir::Stage stage, std::string& output, std::string& log) {
  bool succeeded = false;
  with_shared_tables({table_key(language_of(stage), 0)}, [&] {
    glslang::TShader shader(language_of(stage));
    succeeded = preprocess(shader, output);
    log = shader.getInfoLog();
  });
  return succeeded;
}

bool ShaderObject::preprocess(glslang::TShader& shader, std::string& output) {
  if (is_opengl()) text_.remove_extension(draw_buffers_extension);
  preamble_ = make_preamble();
  give_text(shader, text_.text());
  Includer includer(includes_, options_);
  const TBuiltInResource limits = glslang_limits(options_.limits);
  const bool succeeded =
      shader.preprocess(&limits, static_cast<int>(version_.number), profile(), overrides_version(),
                        false, messages(), &output, includer);
  if (const size_t at = output.find(lock_macros);
      !macro_removals().empty() && at != std::string::npos) {
    const size_t start = output.starts_with(include_extension) ? include_extension.size() : 0;
    output.erase(start, at + lock_macros.size() - start);
  }
  if (output.starts_with(include_extension)) put_version_first(output);
  return succeeded;
}

bool ShaderObject::may_hide_lookups() const {
  const SourceFacts& facts = includes_.facts();
  return depth_mode() != DepthTextureMode::intensity &&
         (facts.has_uncalled_lookup || !facts.own_lookups.empty());
}

void ShaderObject::expand_macros(ir::Stage stage) {
  std::string expanded, log;
  if (!preprocess(stage, expanded, log)) return;
  text_ = SourceText(expanded);
  defines_ = {};
  includes_.facts() = {};
}

// glslang prints the preamble's #extension ahead of the #version, where it would be an error.
void ShaderObject::put_version_first(std::string& output) const {
  const size_t start = output.find("#version ");
  if (start == std::string::npos) return;
  const size_t end = output.find('\n', start);
  if (end == std::string::npos) return;
  const auto line = std::count(&output[include_extension.size()], &output[end], '\n') + 1;
  const bool names_next_line = version_.is_es() || version_.number >= 330;
  output.insert(end + 1, fmt::format("{}#line {} \"{}\"\n", include_extension,
                                     line + names_next_line, name_));
  output.erase(0, include_extension.size());
}

// Intensity is what glslang does by itself.
DepthTextureMode ShaderObject::depth_mode() const {
  return is_opengl() ? options_.depth_texture_mode : DepthTextureMode::intensity;
}

// glslang takes a profile for source without a #version only by force.
bool ShaderObject::overrides_version() const {
  return options_.forced_version ||
         (version_.is_es() && version_.number >= 300 && !text_.version());
}

// Versions below 1.50 have none, ES 1.00 included.
EProfile ShaderObject::profile() const {
  if (!overrides_version() || version_.number < 150) return ENoProfile;
  if (version_.is_es()) return EEsProfile;
  return version_.compatibility ? ECompatibilityProfile : ECoreProfile;
}

void ShaderObject::give_text(glslang::TShader& shader, const std::string& text) {
  text_pointer_ = text.c_str();
  name_pointer_ = name_.c_str();
  shader.setStringsWithLengthsAndNames(&text_pointer_, nullptr, &name_pointer_, 1);
  shader.setPreamble(preamble_.c_str());
  if (!is_opengl()) set_environment(shader);
}

void ShaderObject::set_environment(glslang::TShader& shader) const {
  using namespace glslang;
  constexpr std::pair<EShTargetClientVersion, unsigned> vulkans[] = {{EShTargetVulkan_1_0, 0},
                                                                     {EShTargetVulkan_1_1, 3},
                                                                     {EShTargetVulkan_1_2, 5},
                                                                     {EShTargetVulkan_1_3, 6}};
  const bool is_vulkan = options_.dialect != Dialect::opengl_spirv;
  const auto [client_version, newest_spirv] =
      is_vulkan ? vulkans[std::min<size_t>(options_.vulkan_minor_version, std::size(vulkans) - 1)]
                : std::pair(EShTargetOpenGL_450, 0U);
  const EShClient client = is_vulkan ? EShClientVulkan : EShClientOpenGL;
  shader.setEnvInput(EShSourceGlsl, shader.getStage(), client, 100);
  shader.setEnvClient(client, client_version);
  const unsigned spirv = options_.spirv_minor_version.value_or(newest_spirv);
  shader.setEnvTarget(EShTargetSpv, EShTargetLanguageVersion(EShTargetSpv_1_0 | spirv << 8));
}

void ShaderObject::set_mapping(glslang::TShader& shader) const {
  constexpr glslang::TResourceType kinds[] = {glslang::EResSampler, glslang::EResTexture,
                                              glslang::EResImage, glslang::EResUbo,
                                              glslang::EResSsbo};
  shader.setAutoMapBindings(options_.assign_bindings);
  shader.setAutoMapLocations(options_.assign_locations);
  for (const auto& [kind, stage, base] : options_.binding_bases) {
    if (!stage || language_of(*stage) == shader.getStage())
      shader.setShiftBinding(kinds[static_cast<size_t>(kind)], base);
  }
  if (options_.combine_samplers)
    shader.setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler);
  shader.setNanMinMaxClamp(options_.nan_clamp);
}

std::string ShaderObject::macro_removals() const {
  std::string removals;
  for (std::string_view name : options_.missing_extensions) {
    if (is_opengl() && (text_.mentions(name) || text_.mentions("include")))
      removals += fmt::format("#undef {}\n", name);
  }
  return removals;
}

std::string ShaderObject::make_preamble() const {
  std::string preamble;
  if (text_.has_tokens({"include"})) preamble += include_extension;
  if (const std::string removals = macro_removals(); !removals.empty())
    preamble.append(unlock_macros).append(removals).append(lock_macros);
  for (const Define& define : defines_) {
    preamble += define.value ? fmt::format("#define {} {}\n", define.name, *define.value)
                             : fmt::format("#undef {}\n", define.name);
  }
  if (!is_opengl() || version_.is_es()) return preamble;
  preamble += fmt::format("#define {} 1\n", draw_buffers_extension);
  for (const auto& [name, definition] : substitutes) {
    if (text_.has_tokens({name}) && !text_.defines(name)) {
      preamble += fmt::format("#define {}{}\n", name, definition);
    }
  }
  return preamble;
}

// Bridges between what the source's own version has and what glslang makes of it.
std::string ShaderObject::parsing_macros(EShLanguage stage, unsigned newer_version) const {
  std::string macros;
  if (!is_opengl()) return macros;
  if (newer_version != 0 && version_.is_es()) macros += "#define GL_ES 1\n";
  if (stage == EShLangGeometry && !text_.defines("varying")) macros += "#define varying out\n";
  if (std::max(newer_version, version_.number) < 460 ||
      text_.extension_line("GL_ARB_shader_atomic_counter_ops") == 0)
    return macros;
  for (std::string_view operation :
       {"Add", "Subtract", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap"})
    macros += fmt::format("#define atomicCounter{0}ARB atomicCounter{0}\n", operation);
  return macros;
}

EShLanguage language_of(ir::Stage stage) {
  constexpr EShLanguage languages[] = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                       EShLangGeometry, EShLangFragment,    EShLangCompute};
  return languages[static_cast<size_t>(stage)];
}

}  // namespace genslc::frontend
