#include "frontend/glsl/shader_object.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/glsl/builtin_limits.h"
#include "frontend/glsl/hlsl.h"

namespace genslc::frontend {
namespace {

constexpr std::string_view include_extension = "#extension GL_GOOGLE_include_directive : enable\n";
// The specification of this extension says that it is enabled by default.
constexpr std::string_view rectangle_extension = "#extension GL_ARB_texture_rectangle : enable\n";

constexpr glslang::TShader::TSizeLimits size_limits{
    .tokens = 1'000'000, .statementTokens = 400'000, .macroTokens = 8'000'000, .macroDepth = 256};

// Versions below 1.50 have no profile, and that includes ES 1.00.
EProfile profile_of(Version version) {
  if (version.number < 150) return ENoProfile;
  if (version.is_es()) return EEsProfile;
  return version.compatibility ? ECompatibilityProfile : ECoreProfile;
}

}  // namespace

ShaderObject::ShaderObject(const Source& source, const GlslOptions& options)
    : name_(source.name),
      text_(source.text),
      options_(options),
      version_(options.forced_version.value_or(
          text_.version().value_or(Version{options.default_version}))),
      has_includes_(text_.has_tokens({"include"})),
      includes_(options) {
  static const int is_started = glslang::InitializeProcess();
  static_cast<void>(is_started);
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
  return EShMessages(rules | hlsl_rules(options_.hlsl));
}

std::optional<Diagnostic> ShaderObject::fault() const {
  std::optional<Diagnostic> found = text_.fault();
  if (found) found->file = name_;
  return found;
}

bool ShaderObject::parse(glslang::TShader& shader, const NewerVersion& newer) {
  preamble_ = make_preamble() + newer.prelude;
  if (is_opengl() && !version_.is_es() && version_.number < 140) preamble_ += rectangle_extension;
  if (is_opengl() && shader.getStage() == EShLangGeometry &&
      !text_.has_tokens({"define", "varying"}))
    preamble_ += "#define varying out\n";
  set_source(shader);
  set_mapping(shader);
  Includer includer(includes_, options_);
  const TBuiltInResource limits = glslang_limits(options_.limits);
  const int own = static_cast<int>(version_.number);
  if (newer.number <= version_.number && !newer.is_compatibility)
    return shader.parse(&limits, own, profile(), overrides_version(), false, messages(), includer);

  // Below 4.20, even glslang's core profile has gl_FragColor.
  const Version parsed{
      std::max(newer.number, version_.number),
      is_opengl() && (newer.is_compatibility || version_.compatibility || own < 420)};
  shader.setOwnVersion({own, profile_of(version_), !newer.adds_overloads});
  return shader.parse(&limits, static_cast<int>(parsed.number), profile_of(parsed), true, false,
                      messages(), includer);
}

bool ShaderObject::preprocess(SourceStage stage, std::string& output, std::string& log) {
  glslang::TShader shader(language_of(stage));
  preamble_ = make_preamble();
  set_source(shader);
  Includer includer(includes_, options_);
  const TBuiltInResource limits = glslang_limits(options_.limits);
  const bool succeeded =
      shader.preprocess(&limits, static_cast<int>(version_.number), profile(), overrides_version(),
                        false, messages(), &output, includer);
  if (output.starts_with(include_extension)) put_version_first(output);
  log = shader.getInfoLog();
  return succeeded;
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

// For source without a #version, glslang accepts a profile only if the version is forced.
bool ShaderObject::overrides_version() const {
  return options_.forced_version ||
         (version_.is_es() && version_.number >= 300 && !text_.version());
}

EProfile ShaderObject::profile() const {
  return overrides_version() ? profile_of(version_) : ENoProfile;
}

void ShaderObject::set_source(glslang::TShader& shader) {
  text_pointer_ = text_.text().c_str();
  name_pointer_ = name_.c_str();
  shader.setStringsWithLengthsAndNames(&text_pointer_, nullptr, &name_pointer_, 1);
  shader.setPreamble(preamble_.c_str());
  shader.setSizeLimits(size_limits);
  set_extensions(shader);
  if (!is_opengl()) set_environment(shader);
}

// Each extension name costs glslang some time, so it is given only those that the source may use.
void ShaderObject::set_extensions(glslang::TShader& shader) const {
  const std::set<std::string_view> mentioned = text_.words_that_start_with("GL_");
  const auto set = [&](std::string_view name, bool is_known, bool has_macro) {
    if (has_includes_ || mentioned.contains(name))
      shader.setExtension(std::string(name).c_str(), is_known, has_macro);
  };
  for (const Extension& extension : added_extensions()) {
    if (extension.is_for_es == version_.is_es()) set(extension.name, true, true);
  }
  if (!is_opengl()) return;
  for (std::string_view name : options_.missing_extensions) set(name, true, false);
  set("GL_ARB_bindless_texture", false, false);  // glslang's SPIR-V generator crashes on it.
}

void ShaderObject::set_environment(glslang::TShader& shader) const {
  using namespace glslang;
  constexpr std::pair<EShTargetClientVersion, unsigned> vulkans[] = {{EShTargetVulkan_1_0, 0},
                                                                     {EShTargetVulkan_1_1, 3},
                                                                     {EShTargetVulkan_1_2, 5},
                                                                     {EShTargetVulkan_1_3, 6},
                                                                     {EShTargetVulkan_1_4, 6}};
  const bool is_vulkan = options_.dialect != Dialect::opengl_spirv;
  const auto [client_version, newest_spirv] =
      is_vulkan ? vulkans[std::min<size_t>(options_.vulkan_minor_version, std::size(vulkans) - 1)]
                : std::pair(EShTargetOpenGL_450, 0U);
  const EShClient client = is_vulkan ? EShClientVulkan : EShClientOpenGL;
  shader.setEnvInput(EShSourceGlsl, shader.getStage(), client, 100);
  shader.setEnvClient(client, client_version);
  const unsigned spirv = options_.spirv_minor_version.value_or(newest_spirv);
  shader.setEnvTarget(EShTargetSpv, EShTargetLanguageVersion(EShTargetSpv_1_0 | spirv << 8));
  apply_hlsl_options(shader, options_.hlsl, is_vulkan);
}

void ShaderObject::set_mapping(glslang::TShader& shader) const {
  constexpr glslang::TResourceType kinds[] = {glslang::EResSampler, glslang::EResTexture,
                                              glslang::EResImage,   glslang::EResUbo,
                                              glslang::EResSsbo,    glslang::EResUav};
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

std::string ShaderObject::make_preamble() const {
  std::string preamble(has_includes_ ? include_extension : "");
  for (const Define& define : options_.defines) {
    preamble += define.value ? fmt::format("#define {} {}\n", define.name, *define.value)
                             : fmt::format("#undef {}\n", define.name);
  }
  return preamble;
}

EShLanguage language_of(SourceStage stage) { return static_cast<EShLanguage>(number_of(stage)); }

}  // namespace genslc::frontend
