#include "tools/genslc/command_line.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/files.h"
#include "tools/common/settings.h"
#include "tools/genslc/depfile.h"
#include "tools/genslc/source_options.h"
#include "tools/genslc/state.h"

namespace genslc::tools {
namespace {

namespace fs = std::filesystem;

// Such as x.spv, x.spvasm or x.spv.h: a build gives what is in these to Vulkan.
bool names_spirv(const std::string& path) {
  const fs::path name = fs::path(path).filename();
  const fs::path suffix = name.extension();
  return suffix == ".spv" || suffix == ".spvasm" ||
         (name.stem().extension() == ".spv" && suffix != ".o" && suffix != ".s");
}

void require(bool holds, const char* complaint) {
  if (!holds) throw ToolError(complaint);
}

class Parser {
 public:
  Parser(std::span<const std::string_view> arguments, bool is_glslc)
      : arguments_(arguments), is_glslc_(is_glslc) {}

  CommandLine parse() {
    line_.dependencies.settings_files = arguments_.response_files();
    while (arguments_.advance()) {
      if (!output_option() && !dependency_option() && !report_option() && !message_option() &&
          !code_option() && !take_source_option(arguments_, line_) && !action()) {
        input();
      }
    }
    if (line_.targets.empty()) line_.targets = {&isa::default_target()};
    settle_output();
    settle_dialect();
    if (line_.action == CommandLine::Action::compile) check();
    return std::move(line_);
  }

 private:
  bool is(std::string_view name) const { return arguments_.is(name); }
  bool has_value(std::string_view name) { return arguments_.has_value(name); }
  std::string value() const { return std::string(arguments_.value()); }

  bool output_option() {
    OutputOptions& output = line_.output;
    if (is("-c")) {
      line_.separately = output.is_requested = true;
    } else if (is("-S")) {
      as_text_ = output.is_requested = true;
    } else if (is("-E")) {
      preprocess_ = true;
    } else if (is("-fsyntax-only")) {
      only_syntax_ = true;
    } else if (has_value("-o")) {
      output.path = value();
    } else if (has_value("--emit")) {
      output.emit = arguments_.choice<Emit>({{"object", Emit::object},
                                             {"raw", Emit::raw},
                                             {"asm", Emit::assembly},
                                             {"spirv", Emit::spirv},
                                             {"spvasm", Emit::spirv_assembly},
                                             {"ir", Emit::ir},
                                             {"none", Emit::none}});
      kind_is_stated_ = output.is_requested = true;
    } else if (has_value("-mfmt")) {
      output.embedding = arguments_.choice<Embedding>({{"bin", Embedding::binary},
                                                       {"num", Embedding::numbers},
                                                       {"c", Embedding::initialiser},
                                                       {"header", Embedding::header}});
    } else if (has_value("--symbol")) {
      output.symbol = value();
    } else if (is("-g")) {
      output.debug = true;
    } else if (has_value("-fmax-id-bound")) {
      output.max_id_bound = arguments_.number();
    } else {
      return false;
    }
    return true;
  }

  bool dependency_option() {
    DependencyOptions& dependencies = line_.dependencies;
    if (is("-M") || is("-MM")) {
      only_dependencies_ = true;
    } else if (is("-MD") || is("-MMD")) {
      dependencies.beside_output = true;
    } else if (is("-MP")) {
      dependencies.phony_targets = true;
    } else if (arguments_.has_joined_value("-MF")) {
      dependencies.path = value();
    } else if (arguments_.has_joined_value("-MT")) {
      dependencies.targets.push_back(value());
    } else if (arguments_.has_joined_value("-MQ")) {
      dependencies.targets.push_back(escape_target(value()));
    } else {
      return false;
    }
    return true;
  }

  bool report_option() {
    ReportOptions& reports = line_.reports;
    if (is("--stats")) {
      reports.statistics = StatisticsFormat::text;
    } else if (has_value("--stats")) {
      reports.statistics =
          arguments_.choice<StatisticsFormat>({{"text", StatisticsFormat::text},
                                               {"full", StatisticsFormat::full},
                                               {"json", StatisticsFormat::json},
                                               {"shader-db", StatisticsFormat::shader_db}});
    } else if (has_value("--stats-file")) {
      reports.statistics_path = value();
    } else if (has_value("--html")) {
      reports.html_path = value();
    } else if (has_value("--root")) {
      reports.root = value();
    } else if (has_value("--budget")) {
      reports.limits.push_back(report::Limit::parse(value()));
    } else if (has_value("--baseline")) {
      reports.baseline_path = line_.dependencies.settings_files.emplace_back(value());
    } else if (has_value("--write-baseline")) {
      reports.new_baseline_path = value();
    } else if (is("--print-ir")) {
      line_.print_ir = true;
    } else if (is("--print-mir")) {
      line_.print_mir = true;
    } else {
      return false;
    }
    return true;
  }

  bool message_option() {
    WarningOptions& warnings = line_.warnings;
    if (is("-w")) {
      warnings.hidden = true;
    } else if (is("-Werror")) {
      warnings.are_errors = true;
    } else if (is("-Wall")) {
      warnings.spills = warnings.lost_simd = true;
    } else if (is("-Wspills") || is("-Wno-spills")) {
      warnings.spills = is("-Wspills");
    } else if (is("-Wlost-simd") || is("-Wno-lost-simd")) {
      warnings.lost_simd = is("-Wlost-simd");
    } else if (has_value("--diagnostics")) {
      line_.message_style = arguments_.choice<MessageStyle>({{"plain", MessageStyle::plain},
                                                             {"source", MessageStyle::source},
                                                             {"color", MessageStyle::colour}});
    } else {
      return false;
    }
    return true;
  }

  bool code_option() {
    driver::PipelineOptions& pipeline = line_.options.pipeline;
    if (has_value("--target")) {
      set_targets();
    } else if (has_value("--simd")) {
      pipeline.simd = arguments_.choice<unsigned>({{"8", 8}, {"16", 16}, {"32", 32}});
    } else if (is("-O0") || is("-Os")) {
      line_.output.optimisation = is("-O0") ? Optimisation::none : Optimisation::size;
    } else if (is("-O") || is("-O1") || is("-O2") || is("-O3")) {
      line_.output.optimisation = Optimisation::speed;
    } else if (arguments_.current().starts_with("-fno-")) {
      disable_pass(arguments_.current().substr(2), pipeline);
    } else if (has_value("--state")) {
      for (std::string_view setting : split_at_commas(arguments_.value()))
        set_state(setting, line_.options);
    } else if (has_value("--spec")) {
      for (std::string_view setting : split_at_commas(arguments_.value())) specialize(setting);
    } else if (has_value("-j")) {
      line_.threads = arguments_.number(1);
    } else {
      return false;
    }
    return true;
  }

  void set_targets() {
    line_.targets.clear();
    const auto add = [&](const isa::Target& target) {
      if (std::ranges::count(line_.targets, &target) == 0) line_.targets.push_back(&target);
    };
    for (std::string_view name : split_at_commas(arguments_.value())) add(target_named(name));
  }

  void specialize(std::string_view setting) {
    const size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string_view::npos)
      arguments_.refuse_value("ID=VALUE or NAME=VALUE");
    line_.specializations.push_back(
        {std::string(setting.substr(0, equals)), std::string(setting.substr(equals + 1))});
  }

  bool action() {
    using enum CommandLine::Action;
    constexpr std::pair<std::string_view, CommandLine::Action> actions[] = {
        {"-h", help},
        {"--help", help},
        {"--manual", manual},
        {"--version", version},
        {"--list-passes", list_passes},
        {"--show-limits", show_limits}};
    for (const auto& [name, action] : actions) {
      if (is(name)) return line_.action = action, true;
    }
    return false;
  }

  void input() {
    const std::string_view argument = arguments_.current();
    if (has_value("-fshader-stage")) {
      next_input_.stage = driver::find_stage(value());
      if (!next_input_.stage)
        arguments_.refuse_value(
            "vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss or "
            "rcall");
    } else if (has_value("-fentry-point")) {
      next_input_.entry_point = line_.last_entry_point = value();
    } else if (has_value("-x")) {
      using enum InputFile::Language;
      next_input_.language =
          arguments_.choice<InputFile::Language>({{"glsl", glsl}, {"hlsl", hlsl}});
    } else if (argument.starts_with("-") && argument != "-") {
      throw ToolError(fmt::format("unknown option '{}'", argument));
    } else if (std::error_code ignored; fs::is_directory(argument, ignored)) {
      add_folder(std::string(argument));
    } else {
      line_.inputs.emplace_back(next_input_).path = argument;
    }
  }

  void add_folder(const std::string& folder) {
    const std::vector<ShaderFile> files = find_shaders({&folder, 1});
    if (files.empty()) throw ToolError(fmt::format("'{}' holds no shaders", folder));
    for (const ShaderFile& file : files) line_.inputs.emplace_back(next_input_).path = file.path;
    line_.separately = true;
  }

  void settle_output() {
    OutputOptions& output = line_.output;
    is_glslc_ |= output.path && names_spirv(*output.path);
    is_glslc_ &= !kind_is_stated_;
    if (is_glslc_) output.emit = Emit::spirv;
    if (as_text_) {
      require(output.is_spirv() || output.emit == Emit::object || output.emit == Emit::assembly,
              "-S does not go with this --emit");
      output.emit = output.is_spirv() ? Emit::spirv_assembly : Emit::assembly;
    }
    line_.separately |= preprocess_ || only_dependencies_ || output.emit == Emit::spirv_assembly;
    // A driver optimises SPIR-V whatever was done to it before.
    line_.options.pipeline.optimise =
        output.is_spirv() || output.optimisation != Optimisation::none;
    output.compiled = output.emit;
    line_.separately |= only_syntax_;
    if (only_syntax_) output.emit = Emit::verdict;
    if (preprocess_) output.emit = Emit::preprocessed;
    if (only_dependencies_) output.emit = Emit::dependencies;
    line_.warnings.hidden |= only_dependencies_;
    if (line_.reports.statistics_path && line_.reports.statistics == StatisticsFormat::none)
      line_.reports.statistics = line_.reports.statistics_path->ends_with(".json")
                                     ? StatisticsFormat::json
                                     : StatisticsFormat::text;
  }

  void settle_dialect() {
    using frontend::Dialect;
    frontend::GlslOptions& glsl = line_.options.glsl;
    if (is_glslc_ && glsl.dialect == Dialect::automatic) {
      glsl.dialect = Dialect::vulkan;
      glsl.vulkan_minor_version = 0;
    }
    if (glsl.dialect != Dialect::opengl) return;
    if (line_.output.is_spirv()) {
      glsl.dialect = Dialect::opengl_spirv;
      glsl.assign_bindings = glsl.assign_locations = true;
    } else {
      glsl.defines.insert(glsl.defines.begin(), {"GL_SPIRV", "100"});
    }
  }

  void check() const {
    const OutputOptions& output = line_.output;
    const DependencyOptions& dependencies = line_.dependencies;
    require(!line_.inputs.empty(), "no input files");
    require(!output.embedding || output.emit == Emit::object || output.emit == Emit::raw ||
                output.emit == Emit::spirv,
            "-mfmt needs a binary output");
    require(output.symbol.empty() || output.embedding == Embedding::header,
            "--symbol needs -mfmt=header");
    require(!output.path || output.emit != Emit::none, "--emit=none writes nothing for -o to name");
    require(!line_.reports.is_wanted() || output.emit < Emit::ir,
            "a report needs machine code, which -E, -M and --emit=ir do not make");
    require(line_.specializations.empty() || !output.is_spirv() || line_.needs_machine_code(),
            "--spec changes only machine code, and none is asked for");
    const bool names_rule = dependencies.path || !dependencies.targets.empty();
    require(only_dependencies_ || dependencies.beside_output ||
                !(names_rule || dependencies.phony_targets),
            "-MF, -MT, -MQ and -MP need -M or -MD");
    require(!names_rule || !line_.separately || line_.inputs.size() == 1,
            "-MF, -MT and -MQ take a single input");
  }

  Arguments arguments_;
  bool is_glslc_;
  CommandLine line_;
  InputFile next_input_;
  bool only_syntax_ = false;
  bool preprocess_ = false, only_dependencies_ = false, as_text_ = false, kind_is_stated_ = false;
};

}  // namespace

CommandLine parse_command_line(std::string_view program,
                               std::span<const std::string_view> arguments) {
  return Parser(arguments, fs::path(program).filename() == "glslc").parse();
}

}  // namespace genslc::tools
