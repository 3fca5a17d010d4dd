#include "tools/genslc/help.h"

#include <fmt/core.h>

#include "driver/build_id.h"
#include "tools/common/settings.h"
#include "tools/genslc/spirv_output.h"
#include "tools/genslc/state.h"

namespace genslc::tools {
namespace {

struct Section {
  std::string_view title;
  std::vector<std::pair<std::string, std::string>> entries;
};

constexpr std::string_view description =
    R"(Compiles GLSL, HLSL or SPIR-V to machine code for Intel GPUs, and tells what it costs. It takes
glslc's options. Several files are linked as the stages of one pipeline, unless -c is given.
A FILE may also be an object, a folder of shaders, - for standard input, or @FILE for more
arguments. An output named .spv gets SPIR-V, as does every output if the program is called glslc.
)";

std::vector<Section> sections() {
  return {
      {"Output",
       {{"-c", "Compile each file on its own, to FILE.o"},
        {"-S", "Write assembly"},
        {"-fsyntax-only", "Only check each file by itself; it needs no main"},
        {"-E", "Only preprocess, to standard output"},
        {"-o FILE", "Write to FILE; - is standard output"},
        {"--emit=KIND", "object (ELF, the default), raw, asm, spirv, spvasm, ir or none"},
        {"-g", "Keep source lines, and show them in assembly"},
        {"-mfmt=FORM", "bin, c (an initialiser), num (its numbers) or header"},
        {"--symbol=NAME", "Name the header's array"},
        {"-M, -MM", "Only print a Make rule"},
        {"-MD, -MMD", "Also write the rule, to OUTPUT.d"},
        {"-MF FILE", "Write the rule to FILE"},
        {"-MT TEXT, -MQ NAME", "Give the rule's target, as it is or escaped"},
        {"-MP", "Add an empty rule for each include"}}},
      {"Reports",
       {{"--stats[=FORM]", "Print each kernel's cost: text, full, json or shader-db"},
        {"--stats-file=FILE", "Write it to FILE"},
        {"--html=FILE", "Write a page with source, assembly, registers and IR"},
        {"--write-baseline=FILE", "Record the costs"},
        {"--baseline=FILE", "Fail if they have grown"},
        {"--budget=LIMIT", "Fail past [PATTERN:]MEASURE=N, =+N or =+N%"},
        {"--root=FOLDER", "Make paths in reports relative to FOLDER"},
        {"--print-ir", "Print the IR after each pass, to standard error"},
        {"--print-mir", "Print the machine IR after each pass, to standard error"}}},
      {"Source",
       {{"-DNAME[=VALUE], -UNAME", "Define or undefine a macro"},
        {"-I FOLDER", "Search there for #include files"},
        {"-fshader-stage=STAGE", "Of later files: a suffix such as vert, frag, comp, mesh or rgen"},
        {"-x glsl|hlsl", "The language of later files, whatever their names"},
        {"-fentry-point=NAME,...", "Choose the entry points of later SPIR-V or HLSL files"},
        {"--no-validate", "Trust that SPIR-V is valid, whether read or written"},
        {"-std=VERSION", "Supply or override #version: 450core, 310es"},
        {"--strict-version", "Never retry OpenGL source under a newer version"},
        {"--target-env=ENV", "vulkan[1.0 to 1.4] or opengl; by default, what #version suits"},
        {"--target-spv=VERSION", "spv1.0 to spv1.6"},
        {"-fauto-bind-uniforms", "Assign the bindings that are missing"},
        {"-fauto-map-locations", "Assign the locations that are missing"},
        {"-fKIND-binding-base [STAGE] N",
         "First binding for ubo, ssbo, image, sampler, texture or uav"},
        {"-fauto-combined-image-sampler", "Turn textures into combined samplers"},
        {"-fpreserve-bindings", "Keep unused resources in the output"},
        {"-fhlsl-offsets", "Pack blocks by HLSL's rules"},
        {"-fnan-clamp", "min, max and clamp prefer a number to a NaN"},
        {"-flimit='NAME N'", "Set a gl_Max constant; -flimit-file FILE sets many"}}},
      {"HLSL",
       {{"-fhlsl-iomap", "Choose a binding's base by the kind of its register"},
        {"-fresource-set-binding [STAGE] REGISTER SET BINDING...",
         "Bind the resources in these registers"},
        {"-fhlsl-16bit-types", "half and the min16 types have 16 bits"},
        {"-fhlsl-functionality1", "Keep semantics and counter buffers, for reflection"},
        {"-finvert-y", "Negate the y of the position"}}},
      {"Code",
       {{"--target=GPU,...", fmt::format("{}, a code name or a PCI id [{}]", target_names(),
                                         isa::default_target().name)},
        {"--spec=NAME=VALUE,...", "Set specialization constants, by name or id"},
        {"--state=NAME=VALUE,...", "Set pipeline state"},
        {"--simd=8|16|32", "Build this width of fragment and compute shaders, or fail"},
        {"-O0, -O, -Os", "Machine code is optimised unless -O0, SPIR-V only if asked"},
        {"-fno-NAME", "Leave out one optimisation"},
        {"-j N", "Compile on N threads"}}},
      {"Pipeline state", describe_state()},
      {"Messages",
       {{"-w, -Werror", "Hide warnings; make them errors"},
        {"-Wspills, -Wlost-simd", "Warn of spills, or of a missing SIMD16 kernel; -Wall is both"},
        {"--diagnostics=STYLE", "plain, source or color; color on a terminal"},
        {"--help, --manual", "Print this text, or its manual page"},
        {"--version", "Print versions, the build id and the targets"},
        {"--list-passes", "Print the names that -fno- takes"},
        {"--show-limits", "Print the names and values of -flimit"}}},
      {"Examples",
       {{"genslc -S -g a.frag -o -", "Assembly with its source"},
        {"genslc a.vert a.frag -o a.o", "One linked pipeline"},
        {"genslc --stats=full a.frag", "What bounds it, and what holds its registers"},
        {"genslc --stats --target=skl,i915 a.frag", "Two GPUs side by side"},
        {"genslc a.frag -o a.spv --stats-file=a.json", "In glslc's place, with the cost beside it"},
        {"genslc -j 8 --html=report.html shaders", "A page for a whole folder"},
        {"genslc --baseline=costs.json --budget=cycles=+5% shaders", "A check for CI"}}},
  };
}

std::string for_roff(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
  return escaped;
}

}  // namespace

std::string help_text() {
  constexpr size_t width = 26;
  std::string text = fmt::format("Usage: genslc [options] FILE...\n\n{}", description);
  for (const auto& [title, entries] : sections()) {
    text += fmt::format("\n{}:\n", title);
    for (const auto& [usage, meaning] : entries) {
      if (usage.size() >= width) text += fmt::format("  {}\n", usage);
      text += fmt::format("  {:{}}{}\n", usage.size() >= width ? "" : usage, width, meaning);
    }
  }
  return text;
}

std::string manual_page() {
  std::string text = fmt::format(
      ".TH GENSLC 1 \"\" \"genslc {}\"\n.SH NAME\ngenslc \\- compile GLSL for Intel GPUs\n"
      ".SH SYNOPSIS\n.B genslc\n.RI [ options ] \" FILE\" ...\n.SH DESCRIPTION\n{}",
      GENSLC_VERSION, for_roff(description));
  for (const auto& [title, entries] : sections()) {
    text += fmt::format(".SH {}\n", title);
    for (const auto& [usage, meaning] : entries)
      text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", for_roff(usage), for_roff(meaning));
  }
  return text +
         ".SH Exit status\n0, or 1 after an error.\n.SH See also\n.BR glslc (1),\n"
         "and the pages in share/doc/genslc.\n";
}

std::string version_text() {
  return fmt::format("genslc {} (build {})\nglslang {}\nSPIRV-Tools {}\nTargets: {}\n",
                     GENSLC_VERSION, driver::build_id(), frontend::glslang_version(),
                     spirv_tools_version(), target_names());
}

}  // namespace genslc::tools
