// glslang can generate SPIR-V from OpenGL GLSL of any version, provided that it is not told of a
// SPIR-V target while it parses. With a SPIR-V target it applies the rules of GL_ARB_gl_spirv,
// which refuse most real shaders.

#include "frontend/glsl/compiler.h"

#include <SPIRV/GlslangToSpv.h>
#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>

#include <algorithm>
#include <deque>

#include "frontend/glsl/depth_texture_mode.h"
#include "frontend/glsl/link_units.h"
#include "frontend/glsl/log.h"
#include "frontend/glsl/refusals.h"
#include "frontend/glsl/shader_object.h"
#include "frontend/large_stack.h"
#include "frontend/spirv/instruction.h"

namespace genslc::frontend {
namespace {

constexpr uint32_t spirv_1_0 = 0x10000;
constexpr size_t header_words = 5;

void ensure_error(const std::string& file, Diagnostics& diagnostics) {
  if (std::ranges::none_of(diagnostics, &Diagnostic::is_error)) {
    diagnostics.push_back(
        Diagnostic::of(ir::Error::internal("glslang failed and gave no reason"), file));
  }
}

// An instruction's word count has 16 bits, and glslang does not notice when it overflows.
bool has_whole_instructions(std::span<const uint32_t> words) {
  size_t at = header_words;
  while (at < words.size() && Instruction(&words[at]).size() != 0)
    at += Instruction(&words[at]).size();
  return at == words.size();
}

std::vector<uint32_t> generate(const glslang::TIntermediate& tree, const GlslOptions& options,
                               const std::string& file, Diagnostics& diagnostics) {
  glslang::SpvOptions settings;
  settings.generateDebugInfo = options.line_information;
  spv::SpvBuildLogger logger;
  std::vector<uint32_t> words;
  glslang::GlslangToSpv(tree, words, &logger, &settings);
  // Any message from the generator, even a warning, means that the module is wrong.
  if (const std::string said = logger.getAllMessages(); !said.empty()) {
    diagnostics.push_back(Diagnostic::of(
        ir::Error::unsupported(said.substr(0, said.find('\n')) + " (in glslang)"), file));
    return {};
  }
  if (!has_whole_instructions(words)) {
    diagnostics.push_back(Diagnostic::of(
        ir::Error::over_limit("a constructor, a structure or a switch has more parts "
                              "than one SPIR-V instruction can hold"),
        file));
    return {};
  }
  words[1] = std::max(words[1], spirv_1_0);
  return words;
}

// Parses the shader objects of one stage, retrying under newer GLSL versions where needed, and
// links them.
class Translation {
 public:
  Translation(SourceStage stage, std::span<const Source> sources, const GlslOptions& options)
      : language_(language_of(stage)), options_(options) {
    for (const Source& source : sources) objects_.emplace_back(source, options);
  }

  std::span<const ShaderObject> objects() const { return objects_; }

  ImportOptions import_options() const {
    ImportOptions options{.opengl = objects_.front().is_opengl() ||
                                    options_.dialect == Dialect::opengl_spirv};
    for (const glslang::TShader& shader : shaders_) {
      options.has_precise |= shader.getIntermediate()->usesPrecise;
      options.is_all_invariant |= shader.getIntermediate()->isInvariantAll();
      if (options.opengl)
        std::ranges::copy(shader.getIntermediate()->smoothBuiltIns,
                          std::back_inserter(options.smooth_colors));
    }
    return options;
  }

  // parse() and link() add to the diagnostics. After an error they return false and no words.
  bool parse(Diagnostics& diagnostics) {
    for (const ShaderObject& object : objects_) {
      if (const std::optional<Diagnostic> fault = object.fault()) diagnostics.push_back(*fault);
    }
    if (!diagnostics.empty()) return false;
    if (parse_with_extensions(diagnostics) || parse_leniently(diagnostics)) return true;
    name_missing_features(objects_, diagnostics);
    for (ShaderObject& object : objects_) object.open_every_include();
    return false;
  }

  std::vector<uint32_t> link(LinkUnits& units, Diagnostics& diagnostics) {
    const ShaderObject& first = objects_.front();
    units.read_objects(shaders_);
    glslang::TProgram program;
    for (glslang::TShader& shader : shaders_) program.addShader(&shader);
    const bool maps = options_.assign_bindings || options_.assign_locations ||
                      !options_.binding_bases.empty() || options_.hlsl.needs_mapping();
    const bool is_linked = program.link(first.messages()) && (!maps || program.mapIO());
    read_log(program.getInfoLog(), first.name(), diagnostics);
    if (!is_linked) {
      ensure_error(first.name(), diagnostics);
      return {};
    }
    glslang::TIntermediate& tree = *program.getIntermediate(language_);
    units.read_linked_stage(tree);
    if (first.is_opengl()) apply_depth_texture_mode(tree, options_.depth_texture_mode);
    return generate(tree, options_, first.name(), diagnostics);
  }

 private:
  // Parses every object under the given version, and replaces the diagnostics with the new ones.
  bool parse_as(const NewerVersion& newer, Diagnostics& diagnostics) {
    shaders_.clear();
    diagnostics.clear();
    bool succeeded = true;
    for (ShaderObject& object : objects_) {
      glslang::TShader& shader = shaders_.emplace_back(language_);
      succeeded &= object.parse(shader, newer);
      read_log(shader.getInfoLog(), object.name(), diagnostics);
    }
    // OpenGL drivers accept `attribute` and `varying` in every version, without a warning.
    std::erase_if(diagnostics, [&](const Diagnostic& each) {
      return objects_.front().is_opengl() && each.message.ends_with("removed in future release");
    });
    if (!succeeded) ensure_error(objects_.front().name(), diagnostics);
    return succeeded;
  }

  // Only the preprocessor knows which extensions the source asks for. So this parses once, and then
  // again under a newer version if an extension needs that.
  bool parse_with_extensions(Diagnostics& diagnostics) {
    const bool succeeded = parse_as({}, diagnostics);
    if (objects_.front().version().is_es()) return succeeded;
    for (size_t i = 0; i < objects_.size(); ++i) {
      for_extensions_.add(shaders_[i].getIntermediate()->getRequestedExtensions(),
                          objects_[i].version().number);
    }
    if (for_extensions_.number == 0 || (succeeded && !for_extensions_.adds_overloads))
      return succeeded;
    return parse_as(for_extensions_, diagnostics);
  }

  // Retries under newer versions, because in old versions OpenGL drivers accept many features that
  // the language has only in newer ones.
  bool parse_leniently(Diagnostics& diagnostics) {
    const ShaderObject& first = objects_.front();
    if (!first.is_opengl() || first.version().is_es() || options_.strict_version ||
        options_.forced_version)
      return false;
    Diagnostic reason = *std::ranges::find_if(diagnostics, &Diagnostic::is_error);
    if (reason.kind == ir::Error::Kind::over_limit) return false;
    NewerVersion newer = for_extensions_;
    newer.is_compatibility = true;
    // The newer overloads come last, since they can change what valid calls mean.
    constexpr std::pair<unsigned, bool> attempts[] = {{150, false}, {460, false}, {460, true}};
    for (const auto& [version, adds_overloads] : attempts) {
      if (version < std::max(first.version().number, for_extensions_.number)) continue;
      newer.number = version;
      newer.adds_overloads |= adds_overloads;
      Diagnostics later;
      if (parse_as(newer, later)) {
        reason.severity = Diagnostic::Severity::warning;
        reason.message = fmt::format("compiled as GLSL {} because of: {}", version, reason.message);
        diagnostics = {reason};
        return true;
      }
      if (gets_further(later, diagnostics)) diagnostics = std::move(later);
    }
    return false;
  }

  EShLanguage language_;
  const GlslOptions& options_;
  std::vector<ShaderObject> objects_;
  std::deque<glslang::TShader> shaders_;
  NewerVersion for_extensions_;
};

}  // namespace

std::optional<SpirvModule> compile_glsl(SourceStage stage, std::span<const Source> sources,
                                        const GlslOptions& options, Diagnostics& diagnostics) {
  Diagnostics own;
  std::optional<SpirvModule> module;
  with_large_stack([&] {
    Translation translation(stage, sources, options);
    if (!translation.parse(own)) return;
    LinkUnits units(translation.objects());
    std::vector<uint32_t> words = translation.link(units, own);
    if (!units.check(options, own) || words.empty()) return;
    module = {std::move(words), translation.import_options(), units.stage()};
  });
  diagnostics.insert(diagnostics.end(), own.begin(), own.end());
  return module;
}

bool check_glsl(SourceStage stage, const Source& source, const GlslOptions& options,
                Diagnostics& diagnostics) {
  Diagnostics own;
  bool is_valid = false;
  with_large_stack([&] { is_valid = Translation(stage, {&source, 1}, options).parse(own); });
  diagnostics.insert(diagnostics.end(), own.begin(), own.end());
  return is_valid;
}

std::optional<std::string> preprocess_glsl(const Source& source, const GlslOptions& options,
                                           Diagnostics& diagnostics,
                                           std::optional<SourceStage> stage) {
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
  if (!output) {
    ensure_error(source.name, diagnostics);
    object.open_every_include();
  }
  return output;
}

std::string glslang_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("{}.{}.{}", version.major, version.minor, version.patch);
}

}  // namespace genslc::frontend
