#include "tools/genslc/source_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "frontend/glsl/builtin_limits.h"
#include "frontend/glsl/text.h"
#include "frontend/glsl/tokens.h"
#include "tools/common/files.h"

namespace genslc::tools {
namespace {

using frontend::GlslOptions;

// As in glslc, a macro without a value is empty.
void define(std::string_view text, bool removes, GlslOptions& glsl) {
  const std::string_view head = text.substr(0, removes ? text.size() : text.find('='));
  const std::string_view name = removes ? head : head.substr(0, head.find('('));
  if (name.empty() || name.starts_with("GL_") || frontend::is_digit(name.front()) ||
      !std::ranges::all_of(name, frontend::is_word_character) || text.ends_with('\\') ||
      text.find_first_of("\r\n") != std::string_view::npos) {
    throw ToolError(fmt::format("cannot {} '{}'", removes ? "undefine" : "define", text));
  }
  // The last option for a name wins. Keeping both would be an error for redefining the macro.
  std::erase_if(glsl.defines, [&](const frontend::Define& old) { return old.name == head; });
  glsl.defines.push_back({std::string(head)});
  if (!removes) glsl.defines.back().value = text.substr(std::min(head.size() + 1, text.size()));
}

void set_environment(const Arguments& arguments, GlslOptions& glsl) {
  constexpr int opengl = -1;
  const int minor = arguments.choice<int>({{"vulkan", 0},
                                           {"vulkan1.0", 0},
                                           {"vulkan1.1", 1},
                                           {"vulkan1.2", 2},
                                           {"vulkan1.3", 3},
                                           {"vulkan1.4", 4},
                                           {"opengl", opengl},
                                           {"opengl4.5", opengl}});
  glsl.dialect = minor == opengl ? frontend::Dialect::opengl : frontend::Dialect::vulkan;
  glsl.vulkan_minor_version = std::max(minor, 0);
}

frontend::Version standard(const Arguments& arguments) {
  constexpr unsigned numbers[] = {100, 110, 120, 130, 140, 150, 300, 310, 320,
                                  330, 400, 410, 420, 430, 440, 450, 460};
  const std::string_view text = arguments.value();
  const std::string_view profile = text.substr(std::min<size_t>(3, text.size()));
  const frontend::Version version{parse_number<unsigned>(text.substr(0, 3)).value_or(0),
                                  profile == "compatibility"};
  const bool has_profile =
      version.is_es() ? profile == "es"
                      : version.number >= 150 && (profile == "core" || version.compatibility);
  if (std::ranges::count(numbers, version.number) == 0 || !(profile.empty() || has_profile))
    arguments.refuse_value("a version and profile such as 450core or 310es");
  return version;
}

void set_limits(std::string_view text, GlslOptions& glsl) {
  const frontend::BuiltinLimits known = frontend::all_builtin_limits();
  std::istringstream words(frontend::SourceText(text).text());
  for (std::string name, value; words >> name; value.clear()) {
    if (!known.contains(name))
      throw ToolError(fmt::format("no limit '{}'; --show-limits names them", name));
    words >> value;
    const std::optional<int> number = parse_number<int>(value);
    if (!number) throw ToolError(fmt::format("the limit {} needs a number, not '{}'", name, value));
    glsl.limits[name] = *number;
  }
}

bool take_binding_base(Arguments& arguments, GlslOptions& glsl) {
  using Kind = frontend::BindingBase::Kind;
  constexpr std::pair<std::string_view, Kind> options[] = {
      {"-fsampler-binding-base", Kind::sampler},
      {"-ftexture-binding-base", Kind::texture},
      {"-fimage-binding-base", Kind::image},
      {"-fubo-binding-base", Kind::uniform_buffer},
      {"-fcbuffer-binding-base", Kind::uniform_buffer},
      {"-fssbo-binding-base", Kind::storage_buffer},
      {"-fuav-binding-base", Kind::unordered_access_view}};
  for (const auto& [name, kind] : options) {
    if (!arguments.has_value(name)) continue;
    const std::optional<frontend::SourceStage> stage = driver::find_stage(arguments.value());
    if (stage) arguments.take_value();
    glsl.binding_bases.push_back({kind, stage, arguments.number()});
    return true;
  }
  return false;
}

bool take_switch(const Arguments& arguments, GlslOptions& glsl) {
  constexpr std::pair<std::string_view, bool GlslOptions::*> switches[] = {
      {"-fauto-bind-uniforms", &GlslOptions::assign_bindings},
      {"-fauto-map-locations", &GlslOptions::assign_locations},
      {"-fauto-combined-image-sampler", &GlslOptions::combine_samplers},
      {"-fhlsl-offsets", &GlslOptions::hlsl_offsets},
      {"-fnan-clamp", &GlslOptions::nan_clamp},
      {"--strict-version", &GlslOptions::strict_version}};
  for (const auto& [name, field] : switches) {
    if (arguments.is(name)) return glsl.*field = true;
  }
  return false;
}

// As in glslc, the option takes words three at a time, until one of them is an option.
void take_register_bindings(Arguments& arguments, frontend::HlslOptions& hlsl) {
  const std::optional<frontend::SourceStage> stage =
      arguments.rest().empty() ? std::nullopt : driver::find_stage(arguments.rest().front());
  if (stage) arguments.take_value();
  const auto has_triple = [&] {
    return arguments.rest().size() >= 3 &&
           std::ranges::none_of(arguments.rest().first(3),
                                [](const std::string& word) { return word.starts_with('-'); });
  };
  if (!has_triple())
    throw ToolError("-fresource-set-binding needs a register, a set and a binding");
  while (has_triple()) {
    frontend::RegisterBinding& one = hlsl.registers.emplace_back(stage);
    arguments.take_value();
    one.name = arguments.value();
    for (unsigned* number : {&one.set, &one.binding}) {
      arguments.take_value();
      *number = arguments.number();
    }
  }
}

bool take_hlsl_option(Arguments& arguments, frontend::HlslOptions& hlsl) {
  using frontend::HlslOptions;
  constexpr std::pair<std::string_view, bool HlslOptions::*> switches[] = {
      {"-fhlsl-iomap", &HlslOptions::maps_by_register},
      {"-fhlsl-16bit-types", &HlslOptions::has_16_bit_types},
      {"-fhlsl-functionality1", &HlslOptions::has_reflection},
      {"-fhlsl_functionality1", &HlslOptions::has_reflection},
      {"-finvert-y", &HlslOptions::inverts_y}};
  for (const auto& [name, field] : switches) {
    if (arguments.is(name)) return hlsl.*field = true;
  }
  if (!arguments.is("-fresource-set-binding")) return false;
  take_register_bindings(arguments, hlsl);
  return true;
}

}  // namespace

bool take_source_option(Arguments& arguments, CommandLine& line) {
  GlslOptions& glsl = line.options.glsl;
  if (take_switch(arguments, glsl) || take_binding_base(arguments, glsl) ||
      take_hlsl_option(arguments, glsl.hlsl))
    return true;
  if (arguments.has_value("-D") || arguments.has_value("-U")) {
    define(arguments.value(), arguments.current().starts_with("-U"), glsl);
  } else if (arguments.has_value("-I")) {
    glsl.include_directories.emplace_back(arguments.value());
  } else if (arguments.has_value("-std")) {
    glsl.forced_version = standard(arguments);
  } else if (arguments.has_value("--target-env")) {
    set_environment(arguments, glsl);
  } else if (arguments.has_value("--target-spv")) {
    glsl.spirv_minor_version = arguments.choice<unsigned>({{"spv1.0", 0},
                                                           {"spv1.1", 1},
                                                           {"spv1.2", 2},
                                                           {"spv1.3", 3},
                                                           {"spv1.4", 4},
                                                           {"spv1.5", 5},
                                                           {"spv1.6", 6}});
  } else if (arguments.has_value("-flimit")) {
    set_limits(arguments.value(), glsl);
  } else if (arguments.has_value("-flimit-file")) {
    set_limits(read_file(line.dependencies.settings_files.emplace_back(arguments.value())).text,
               glsl);
  } else if (arguments.is("--no-validate")) {
    line.options.validate_spirv = false;
  } else if (arguments.is("-fpreserve-bindings")) {
    line.options.keep_unused_resources = true;
  } else {
    return false;
  }
  return true;
}

}  // namespace genslc::tools
