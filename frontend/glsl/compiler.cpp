// glslang makes SPIR-V from OpenGL GLSL of any version as long as it is not told that it will:
// telling it brings in the rules of GL_ARB_gl_spirv, which refuse most real shaders.

#include "frontend/glsl/compiler.h"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <deque>

#include "frontend/files.h"
#include "frontend/glsl/log.h"
#include "frontend/glsl/text.h"
#include "frontend/large_stack.h"

namespace genslc::frontend {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_include_depth = 64;
constexpr size_t max_includes = 10'000;
constexpr uint32_t spirv_1_0 = 0x10000;

// Every desktop version contains it, but glslang does not know its name.
constexpr std::string_view draw_buffers_extension = "GL_ARB_draw_buffers";

// Extensions that glslang lacks, or has only in part, and that a later version contains.
constexpr std::string_view extensions_in_core[] = {
    "GL_ARB_arrays_of_arrays", "GL_EXT_gpu_shader4", "GL_ARB_shader_precision",
    "GL_ARB_texture_query_levels", "GL_ARB_fragment_layer_viewport"};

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

bool is_legacy_shadow_lookup(std::string_view name) {
  if (!name.starts_with("shadow1D") && !name.starts_with("shadow2D")) return false;
  name.remove_prefix(std::string_view("shadow2D").size());
  for (std::string_view part : {"Rect", "Proj", "Lod", "GradARB"}) {
    if (name.starts_with(part)) name.remove_prefix(part.size());
  }
  return name.empty();
}

EShLanguage language_of(ir::Stage stage) {
  constexpr EShLanguage languages[] = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                       EShLangGeometry, EShLangFragment,    EShLangCompute};
  return languages[static_cast<size_t>(stage)];
}

const TBuiltInResource& builtin_limits() {
  static const TBuiltInResource limits = [] {
    glslang::InitializeProcess();
    TBuiltInResource own = *GetDefaultResources();
    own.maxLights = own.maxClipPlanes = own.maxTextureUnits = own.maxTextureCoords = 8;
    own.maxDrawBuffers = 8;
    own.maxVertexAttribs = 32;
    own.maxVaryingVectors = 32;
    own.maxVaryingFloats = own.maxVaryingComponents = 128;
    own.maxVertexOutputComponents = 128;
    own.maxAtomicCounterBindings = 16;
    own.maxComputeWorkGroupSizeZ = 1024;
    return own;
  }();
  return limits;
}

class Includer : public glslang::TShader::Includer {
 public:
  explicit Includer(const GlslOptions& options) : options_(options) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    return open(fs::path(includer).parent_path() / name, depth);
  }

  IncludeResult* includeSystem(const char* name, const char*, size_t depth) override {
    if (depth > max_include_depth) return failure("includes nest too deeply");
    if (results_.size() > max_includes) return failure("too many includes");
    for (const std::string& directory : options_.include_directories) {
      if (IncludeResult* found = open(fs::path(directory) / name, depth)) return found;
    }
    return failure("cannot find or open the file");
  }

  void releaseInclude(IncludeResult*) override {}

 private:
  IncludeResult* open(const fs::path& path, size_t depth) {
    if (depth > max_include_depth || results_.size() > max_includes) return nullptr;
    const std::optional<std::string> bytes = read_source(path);
    if (!bytes) return nullptr;
    const SourceText text(*bytes);
    if (const std::optional<Diagnostic> fault = text.fault()) return failure(fault->message);
    return keep(path.string(), text.text());
  }

  // To glslang, a result without a name is an error message.
  IncludeResult* failure(const std::string& message) { return keep("", message); }

  IncludeResult* keep(const std::string& name, const std::string& text) {
    const std::string& kept = texts_.emplace_back(text);
    return &results_.emplace_back(name, kept.data(), kept.size(), nullptr);
  }

  const GlslOptions& options_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
};

// One shader object, ready for glslang.
class Object {
 public:
  Object(const Source& source, const GlslOptions& options)
      : name_(source.name),
        text_(source.text),
        options_(options),
        version_(text_.version().value_or(Version{options.default_version})) {
    if (is_opengl() && !text_.fault()) apply_depth_texture_mode();
  }

  const std::string& name() const { return name_; }
  const SourceText& text() const { return text_; }
  Version version() const { return version_; }

  bool is_opengl() const {
    return options_.dialect == Dialect::opengl ||
           (options_.dialect == Dialect::automatic && !version_.exists_in_vulkan());
  }

  std::optional<Diagnostic> fault() const {
    std::optional<Diagnostic> found = text_.fault();
    // glslang crashes on it.
    if (const uint32_t line = text_.extension_line("GL_ARB_bindless_texture")) {
      found = {.line = line, .message = "not supported: GL_ARB_bindless_texture"};
    }
    if (found) found->file = name_;
    return found;
  }

  // `forced_version` replaces the source's own, unless it is 0.
  bool parse(glslang::TShader& shader, unsigned forced_version) {
    if (forced_version != 0) {
      for (std::string_view extension : extensions_in_core) text_.remove_extension(extension);
    }
    configure(shader);
    Includer includer(options_);
    if (forced_version != 0) {
      return shader.parse(&builtin_limits(), static_cast<int>(forced_version),
                          ECompatibilityProfile, true, false, messages(), includer);
    }
    return shader.parse(&builtin_limits(), static_cast<int>(version_.number), default_profile(),
                        is_implicitly_es3(), false, messages(), includer);
  }

  bool preprocess(glslang::TShader& shader, std::string& output) {
    configure(shader);
    Includer includer(options_);
    return shader.preprocess(&builtin_limits(), static_cast<int>(version_.number),
                             default_profile(), is_implicitly_es3(), false, messages(), &output,
                             includer);
  }

  EShMessages messages() const {
    return is_opengl() ? EShMsgDefault : EShMessages(EShMsgSpvRules | EShMsgVulkanRules);
  }

 private:
  // glslang repeats the result in all four components, and SPIR-V cannot tell that from a splat.
  void apply_depth_texture_mode() {
    constexpr std::pair<std::string_view, std::string_view> wrappers[] = {
        {"vec4(", ".xyz, 1.0)"},
        {"", ""},
        {"vec4(0.0, 0.0, 0.0, ", ".x)"},
        {"vec4(", ".x, 0.0, 0.0, 1.0)"}};
    const auto [before, after] = wrappers[static_cast<size_t>(options_.depth_texture_mode)];
    if (text_.text().find("shadow") != std::string::npos) {
      text_.wrap_calls(is_legacy_shadow_lookup, before, after);
    }
  }

  // glslang takes a profile for source without a #version only by force, and none for ES 1.00.
  bool is_implicitly_es3() const {
    return version_.is_es() && version_.number >= 300 && !text_.version();
  }
  EProfile default_profile() const { return is_implicitly_es3() ? EEsProfile : ENoProfile; }

  void configure(glslang::TShader& shader) {
    if (is_opengl()) text_.remove_extension(draw_buffers_extension);
    preamble_ = make_preamble();
    text_pointer_ = text_.text().c_str();
    name_pointer_ = name_.c_str();
    shader.setStringsWithLengthsAndNames(&text_pointer_, nullptr, &name_pointer_, 1);
    shader.setPreamble(preamble_.c_str());
    if (is_opengl()) return;
    constexpr glslang::EShTargetClientVersion clients[] = {
        glslang::EShTargetVulkan_1_0, glslang::EShTargetVulkan_1_1, glslang::EShTargetVulkan_1_2,
        glslang::EShTargetVulkan_1_3};
    constexpr glslang::EShTargetLanguageVersion languages[] = {
        glslang::EShTargetSpv_1_0, glslang::EShTargetSpv_1_3, glslang::EShTargetSpv_1_5,
        glslang::EShTargetSpv_1_6};
    const size_t minor = std::min<size_t>(options_.vulkan_minor_version, std::size(clients) - 1);
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, clients[minor]);
    shader.setEnvTarget(glslang::EShTargetSpv, languages[minor]);
  }

  std::string make_preamble() const {
    std::string preamble;
    if (text_.has_tokens({"include"})) {
      preamble += "#extension GL_GOOGLE_include_directive : enable\n";
    }
    for (const Define& define : options_.defines) {
      preamble += fmt::format("#define {} {}\n", define.name, define.value);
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

  std::string name_;
  SourceText text_;
  const GlslOptions& options_;
  Version version_;
  // glslang keeps pointers to these.
  std::string preamble_;
  const char* text_pointer_ = nullptr;
  const char* name_pointer_ = nullptr;
};

void ensure_error(const std::string& file, Diagnostics& diagnostics) {
  if (std::ranges::none_of(diagnostics, &Diagnostic::is_error)) {
    diagnostics.push_back({.file = file, .message = "glslang failed and gave no reason"});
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
    diagnostics.push_back(
        {.file = file, .message = "not supported by glslang: " + said.substr(0, said.find('\n'))});
    return {};
  }
  words[1] = std::max(words[1], spirv_1_0);
  return words;
}

// The module, or no words.
std::vector<uint32_t> attempt(EShLanguage language, std::span<Object> objects,
                              unsigned forced_version, const GlslOptions& options,
                              Diagnostics& diagnostics) {
  builtin_limits();
  std::deque<glslang::TShader> shaders;
  glslang::TProgram program;
  bool succeeded = true;
  for (Object& object : objects) {
    glslang::TShader& shader = shaders.emplace_back(language);
    succeeded &= object.parse(shader, forced_version);
    read_log(shader.getInfoLog(), object.name(), diagnostics);
    program.addShader(&shader);
  }
  const Object& first = objects.front();
  if (succeeded) {
    succeeded = program.link(first.messages());
    read_log(program.getInfoLog(), first.name(), diagnostics);
  }
  if (succeeded) {
    return generate(*program.getIntermediate(language), options, first.name(), diagnostics);
  }
  ensure_error(first.name(), diagnostics);
  return {};
}

// Drivers accept in old versions much that glslang has only in newer ones.
std::vector<uint32_t> attempt_newer_versions(EShLanguage language, std::span<Object> objects,
                                             const GlslOptions& options, Diagnostics& diagnostics) {
  const Object& first = objects.front();
  if (!first.is_opengl() || options.strict_version) return {};
  if (first.version().is_es()) return {};
  for (const unsigned version : {150U, 460U}) {
    if (version < first.version().number) continue;
    Diagnostics ignored;
    std::vector<uint32_t> words = attempt(language, objects, version, options, ignored);
    if (words.empty()) continue;
    Diagnostic reason = *std::ranges::find_if(diagnostics, &Diagnostic::is_error);
    reason.severity = Diagnostic::Severity::warning;
    reason.message = fmt::format("compiled as GLSL {} because of: {}", version, reason.message);
    diagnostics = {reason};
    return words;
  }
  return {};
}

ImportOptions import_options_for(std::span<const Object> objects) {
  ImportOptions options{.opengl = objects.front().is_opengl()};
  for (const Object& object : objects) {
    options.has_precise |= object.text().has_tokens({"precise"});
    for (const char* color : {"gl_Color", "gl_SecondaryColor"}) {
      if (options.opengl && object.text().has_tokens({"smooth", "in", "vec4", color})) {
        options.smooth_colors.emplace_back(color);
      }
    }
  }
  return options;
}

}  // namespace

std::optional<SpirvModule> compile_glsl(ir::Stage stage, std::span<const Source> sources,
                                        const GlslOptions& options, Diagnostics& diagnostics) {
  std::vector<Object> objects;
  for (const Source& source : sources) {
    if (const std::optional<Diagnostic> fault = objects.emplace_back(source, options).fault()) {
      diagnostics.push_back(*fault);
      return std::nullopt;
    }
  }
  // Below 4.60 glslang silently computes some 64-bit integer built-ins in double.
  const bool needs_newest = std::ranges::any_of(objects, [](const Object& object) {
    return object.is_opengl() && object.text().extension_line("GL_ARB_gpu_shader_int64") != 0;
  });
  Diagnostics own;
  std::vector<uint32_t> words;
  with_large_stack([&] {
    words = attempt(language_of(stage), objects, needs_newest ? 460 : 0, options, own);
    if (words.empty()) words = attempt_newer_versions(language_of(stage), objects, options, own);
  });
  diagnostics.insert(diagnostics.end(), own.begin(), own.end());
  if (words.empty()) return std::nullopt;
  return SpirvModule{std::move(words), import_options_for(objects)};
}

std::optional<std::string> preprocess_glsl(const Source& source, const GlslOptions& options,
                                           Diagnostics& diagnostics) {
  GlslOptions unchanged = options;
  unchanged.depth_texture_mode = DepthTextureMode::intensity;
  Object object(source, unchanged);
  if (const std::optional<Diagnostic> fault = object.fault()) {
    diagnostics.push_back(*fault);
    return std::nullopt;
  }
  std::optional<std::string> output;
  with_large_stack([&] {
    builtin_limits();
    glslang::TShader shader(EShLangVertex);  // Every version has this stage.
    if (!object.preprocess(shader, output.emplace())) output.reset();
    read_log(shader.getInfoLog(), source.name, diagnostics);
  });
  if (!output) ensure_error(source.name, diagnostics);
  return output;
}

}  // namespace genslc::frontend
