#include "tools/genslc/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "tools/common/files.h"
#include "tools/common/settings.h"

namespace genslc::tools {
namespace {

constexpr std::string_view help = R"(Usage: genslc [options] FILE...

Compiles GLSL or SPIR-V to machine code for Intel GPUs. Several files are linked as the
stages of one pipeline, unless -c is given. A file named - is standard input.

Output:
  -c                     Compile each file on its own, to FILE.o
  -S                     Write assembly; the same as --emit=asm
  -E                     Only preprocess, to standard output
  -o FILE                Write to FILE; - is standard output
  --emit=KIND            object (ELF, the default), raw, asm, spirv or ir
  --stats[=text|json]    Print the cost of each kernel
  --print-ir             Print the IR after each pass, to standard error

Source:
  -DNAME[=VALUE]         Define a macro
  -I DIRECTORY           Search there for #include files
  -fshader-stage=STAGE   vert, frag or comp, for the files that follow
  -fentry-point=NAME     Choose among the entry points of a SPIR-V module
  --target-env=ENV       vulkan[1.0 to 1.3] or opengl. The default is vulkan1.1,
                         or opengl for a #version that Vulkan lacks
  -w, -Werror            Hide warnings; make them errors

Code:
  --target=GPU           {}; the default is {}
  --simd=8|16|32         Build only this width of fragment and compute shaders
  -O0                    Do not optimise
  -fno-NAME              Leave out one optimisation; --list-passes names them
  -j N                   Compile on N threads

Examples:
  genslc -S shader.frag -o -
  genslc --stats shader.vert shader.frag
  genslc -c -j 8 shaders/*.comp
)";

// What glslc takes and genslc does not, by how the argument starts.
constexpr std::string_view glslc_only[] = {"-M",           "-mfmt",      "-g",
                                           "-std",         "-x",         "-fauto-",
                                           "-fhlsl",       "-finvert-y", "-fnan-clamp",
                                           "-flimit",      "-fmax-id",   "-fpreserve-",
                                           "-fresource-",  "-fubo-",     "-fcbuffer-",
                                           "-fssbo-",      "-fimage-",   "-fsampler-",
                                           "-ftexture-",   "-fuav-",     "--show-limits",
                                           "--target-spv", "@"};

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

template <class T>
T choose(std::string_view option, std::string_view given, Choices<T> choices) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == given) return value;
    names.append(names.empty() ? "" : ", ").append(name);
  }
  throw ToolError(fmt::format("invalid value '{}' for {}; use one of {}", given, option, names));
}

class Parser {
 public:
  explicit Parser(std::span<const std::string_view> arguments) : rest_(arguments) {}

  CommandLine parse() {
    while (!rest_.empty()) {
      argument_ = take();
      if (!output_option() && !source_option() && !code_option()) other();
    }
    if (preprocess_) line_.emit = Emit::preprocessed;
    return std::move(line_);
  }

 private:
  std::string_view take() {
    if (rest_.empty()) throw ToolError(fmt::format("'{}' needs a value", argument_));
    const std::string_view first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }

  bool is(std::string_view name) const { return argument_ == name; }

  // Takes the value of "-Xvalue", "-X value", "--name=value" or "--name value".
  bool has_value(std::string_view name) {
    if (!argument_.starts_with(name)) return false;
    value_ = argument_.substr(name.size());
    if (value_.empty()) {
      value_ = take();
    } else if (name.size() > 2) {
      if (value_.front() != '=') return false;
      value_.remove_prefix(1);
    }
    return true;
  }

  bool output_option() {
    if (is("-c")) {
      line_.separately = true;
    } else if (is("-S")) {
      line_.emit = Emit::assembly;
    } else if (is("-E")) {
      preprocess_ = line_.separately = true;
    } else if (has_value("-o")) {
      line_.output = value_;
    } else if (has_value("--emit")) {
      line_.emit = choose<Emit>("--emit", value_,
                                {{"object", Emit::object},
                                 {"raw", Emit::raw},
                                 {"asm", Emit::assembly},
                                 {"spirv", Emit::spirv},
                                 {"ir", Emit::ir}});
    } else if (is("--stats")) {
      line_.statistics = StatisticsFormat::text;
    } else if (has_value("--stats")) {
      line_.statistics = choose<StatisticsFormat>(
          "--stats", value_, {{"text", StatisticsFormat::text}, {"json", StatisticsFormat::json}});
    } else if (is("--print-ir")) {
      line_.print_ir = true;
    } else {
      return false;
    }
    return true;
  }

  bool source_option() {
    if (has_value("-D")) {
      define();
    } else if (has_value("-I")) {
      line_.options.glsl.include_directories.emplace_back(value_);
    } else if (has_value("-fshader-stage")) {
      stage_ = driver::find_stage(value_);
      if (!stage_) throw ToolError(fmt::format("no stage '{}'; use vert, frag or comp", value_));
    } else if (has_value("-fentry-point")) {
      line_.options.entry_point = value_;
    } else if (has_value("--target-env")) {
      set_environment();
    } else if (is("-w")) {
      line_.hide_warnings = true;
    } else if (is("-Werror")) {
      line_.warnings_are_errors = true;
    } else {
      return false;
    }
    return true;
  }

  bool code_option() {
    driver::PipelineOptions& pipeline = line_.options.pipeline;
    if (has_value("--target")) {
      pipeline.target = &target_named(value_);
    } else if (has_value("--simd")) {
      pipeline.simd = choose<unsigned>("--simd", value_, {{"8", 8}, {"16", 16}, {"32", 32}});
    } else if (is("-O0") || is("-O") || is("-Os") || is("-O1") || is("-O2") || is("-O3")) {
      pipeline.optimise = !is("-O0");
    } else if (argument_.starts_with("-fno-")) {
      disable_pass(argument_.substr(2), pipeline);
    } else if (has_value("-j")) {
      const auto [end, error] = std::from_chars(value_.begin(), value_.end(), line_.threads);
      if (error != std::errc() || end != value_.end() || line_.threads == 0) {
        throw ToolError(fmt::format("invalid value '{}' for -j; use a positive number", value_));
      }
    } else {
      return false;
    }
    return true;
  }

  void other() {
    const auto starts = [&](std::string_view prefix) { return argument_.starts_with(prefix); };
    if (is("-h") || is("--help")) {
      line_.action = CommandLine::Action::help;
    } else if (is("--list-passes")) {
      line_.action = CommandLine::Action::list_passes;
    } else if (is("--version")) {
      line_.action = CommandLine::Action::version;
    } else if (std::ranges::any_of(glslc_only, starts)) {
      throw ToolError(fmt::format("not supported: the option '{}'", argument_));
    } else if (starts("-") && !is("-")) {
      throw ToolError(fmt::format("unknown option '{}'", argument_));
    } else {
      line_.inputs.push_back({std::string(argument_), stage_});
    }
  }

  // As in glslc, a macro without a value is empty.
  void define() {
    const std::string_view name = value_.substr(0, value_.find('='));
    if (name.empty() || name.starts_with("GL_") || value_.find('\n') != std::string_view::npos) {
      throw ToolError(fmt::format("cannot define '{}'", value_));
    }
    line_.options.glsl.defines.push_back(
        {std::string(name), std::string(value_.substr(std::min(name.size() + 1, value_.size())))});
  }

  void set_environment() {
    constexpr int opengl = -1;
    const int minor = choose<int>("--target-env", value_,
                                  {{"vulkan", 0},
                                   {"vulkan1.0", 0},
                                   {"vulkan1.1", 1},
                                   {"vulkan1.2", 2},
                                   {"vulkan1.3", 3},
                                   {"opengl", opengl},
                                   {"opengl4.5", opengl}});
    frontend::GlslOptions& glsl = line_.options.glsl;
    glsl.dialect = minor == opengl ? frontend::Dialect::opengl : frontend::Dialect::vulkan;
    glsl.vulkan_minor_version = std::max(minor, 0);
  }

  std::span<const std::string_view> rest_;
  std::string_view argument_, value_;
  CommandLine line_;
  std::optional<ir::Stage> stage_;
  bool preprocess_ = false;
};

}  // namespace

CommandLine parse_command_line(std::span<const std::string_view> arguments) {
  return Parser(arguments).parse();
}

std::string help_text() { return fmt::format(help, target_names(), isa::default_target().name); }

}  // namespace genslc::tools
