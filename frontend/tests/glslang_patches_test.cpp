// A test for each patch in third_party/glslang/patches. Those that change what a shader computes
// also have scripts in runtime-tests/front-end.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <spirv-tools/libspirv.hpp>
#include <thread>

#include "frontend/glsl/compiler.h"

namespace genslc::frontend {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string sized_types =
    "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
const GlslOptions opengl{.dialect = Dialect::opengl, .strict_version = true};

struct Outcome {
  std::vector<uint32_t> words;
  std::string messages;
};

Outcome compile(const std::string& text, const GlslOptions& options = {},
                ir::Stage stage = ir::Stage::fragment, const std::string& name = "a") {
  Diagnostics diagnostics;
  Outcome outcome;
  if (const auto module = compile_glsl(stage, {{{name, text}}}, options, diagnostics))
    outcome.words = module->words;
  for (const Diagnostic& diagnostic : diagnostics) outcome.messages += diagnostic.text() + "\n";
  return outcome;
}

std::string messages(const std::string& text, const GlslOptions& options = opengl,
                     ir::Stage stage = ir::Stage::fragment) {
  return compile(text, options, stage).messages;
}

// Compiles a compute shader, expects it to be valid for Vulkan 1.2, and returns its disassembly.
std::string valid_module(const std::string& text) {
  const Outcome outcome = compile(text, {.vulkan_minor_version = 2}, ir::Stage::compute);
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer(
      [](auto, const char*, const auto&, const char* message) { ADD_FAILURE() << message; });
  std::string listing;
  EXPECT_TRUE(tools.Validate(outcome.words) && tools.Disassemble(outcome.words, &listing))
      << outcome.messages;
  return listing;
}

// Whether the condition is a constant expression, and true.
bool holds(const std::string& head, std::string_view condition, const GlslOptions& options = {}) {
  const std::string source =
      fmt::format("{}\nfloat proof[({}) ? 1 : -1];\nvoid main() {{}}", head, condition);
  return !compile(source, options).words.empty();
}

TEST(GlslangPatches, ThreadsShareBuiltInsThatAreParsedLate) {
  const std::string source =
      "#version 440\nuniform sampler3D s; out vec4 c;\n"
      "void main() { c = textureProjGrad(s, sinh(gl_FragCoord), vec3(0), vec3(1)); }";
  std::array<Outcome, 4> outcomes;
  {
    std::vector<std::jthread> threads;
    for (Outcome& outcome : outcomes)
      threads.emplace_back([&] { outcome = compile(source, opengl); });
  }
  for (const Outcome& outcome : outcomes) {
    EXPECT_EQ(outcome.messages, "");
    EXPECT_EQ(outcome.words, outcomes[0].words);
  }
}

TEST(GlslangPatches, EveryVersionHasItsBuiltIns) {
  for (const std::string version :
       {"100", "110", "120", "130", "140", "150", "150 compatibility", "330", "400", "410", "420",
        "430", "440", "450", "460", "460 compatibility", "300 es", "310 es", "320 es"}) {
    const std::string source = "#version " + version +
                               "\nvoid main() { gl_Position = normalize(vec4(gl_MaxDrawBuffers)) * "
                               "float(all(bvec2(gl_Position))); }";
    for (const Dialect dialect : {Dialect::automatic, Dialect::opengl})
      EXPECT_EQ(messages(source, {.dialect = dialect}, ir::Stage::vertex), "") << version;
  }
}

TEST(GlslangPatches, BuiltInsThatAreParsedLateKeepTheirRules) {
  EXPECT_THAT(messages("#version 450\nvoid main() { subgroupElect(); }", {}),
              HasSubstr("required extension not requested: GL_KHR_shader_subgroup_basic"));
  EXPECT_THAT(messages("#version 300 es\nint sinh(int x) { return x; }\nvoid main() {}"),
              HasSubstr("2: error"));
  EXPECT_THAT(messages("#version 130\nvoid main() { dFdx(1.0); }", opengl, ir::Stage::vertex),
              HasSubstr("no matching overloaded function"));
}

TEST(GlslangPatches, RoundsConstantsToTheirType) {
  for (const char* truth :
       {"16777216.0 + 1.0 == 16777216.0", "int(0.7 * 10.0) == 7", "double(0.1) != 0.1lf",
        "floatBitsToUint(7.038531e-26) == 0x15ae43fdu", "float16BitsToUint16(0.3hf) == 0x34cdus",
        "isinf(3.5e38)", "float(0x20000020000001l) == 9007200328482816.0"})
    EXPECT_TRUE(holds(sized_types, truth)) << truth;
  EXPECT_TRUE(holds("#version 310 es\nprecision highp float;", "!isinf(3.0e38)"));
  EXPECT_FALSE(holds(sized_types, "16777216.0 + 2.0 == 16777216.0"));
}

TEST(GlslangPatches, FoldsEveryType) {
  for (const char* truth : {"sign(5l) == 1l", "abs(-100l) == 100l", "abs(int16_t(-100)) == 100",
                            "sign(int8_t(-3)) == -1", "int16_t(1000) % int16_t(7) == 6",
                            "0x300000001l % 0x100000000l == 1l", "round(2.5) == 2.0",
                            "(vec2(1) == vec2(1)) == true", "1.0 / -0.0 < 0.0", "findMSB(8) == 3",
                            "floatBitsToUint(uintBitsToFloat(0x7f800001u)) == 0x7f800001u"})
    EXPECT_TRUE(holds(sized_types, truth)) << truth;
}

TEST(GlslangPatches, EndsTheScopeOfADoBodyBeforeItsCondition) {
  EXPECT_THAT(messages("#version 130\nvoid main() { do bool b = false; while (b); }"),
              HasSubstr("'b' : undeclared"));
}

TEST(GlslangPatches, PastesAsInC) {
  const std::string head =
      "#version 450\n#define P(a, b) a ## b\n#define Q(a, b, c) a##b##c\n#define E(a) a 1\n"
      "const int x = 1, x2 = 5;";
  for (const char* truth :
       {"P(1, 2) == 12", "P(1, .5) == 1.5", "Q(1, e, 2) == 100.0", "P(x, 2) == 5", "P(x, ) == 1",
        "P(, x) == 1", "Q(x, , 2) == 5", "Q(, , x) == 1", "P(, ) 1 P(<, <) 2 == 4", "E() == 1",
        "P(3, u) / 2u == 1u"})
    EXPECT_TRUE(holds(head, truth)) << truth;
  EXPECT_THAT(messages(head + "\nint y = P(1, +) 1;"), HasSubstr("combined token is invalid: 1+"));
}

TEST(GlslangPatches, LimitsCountOnlyWhatIsCompiled) {
  std::string doubling = "#version 450\n#define M0 1+\n";
  for (int i = 1; i <= 30; ++i) doubling += fmt::format("#define M{} M{} M{}\n", i, i - 1, i - 1);
  EXPECT_EQ(messages(doubling + "#if 0\nint a = M30 1;\n#endif\nvoid main() {}"), "");
  EXPECT_EQ(messages(doubling + "int a = M30 1;"),
            "a:33: error: the source has over 400000 tokens in one statement\n");
}

TEST(GlslangPatches, SkipsDeadLinesButNotTheirCommentsAndContinuations) {
  EXPECT_EQ(messages("#version 450\n#if 0\nx 0x 1e' /*\n#endif */ y \\\n#endif\n#endif\n"
                     "/* * \\\n*/ int lo\\\nng_name; // /*\nvoid main() { long_name; missing; }"),
            "a:10: error: 'missing' : undeclared identifier\n");
}

TEST(GlslangPatches, StillSharesConstantsAndFindsDuplicatesAndRecursion) {
  const std::string listing = valid_module(
      "#version 450\nlayout(binding = 0) buffer B { vec2 a, b; };\n"
      "void main() { a = vec2(1.5, 2.5); b = vec2(1.5, 2.5); }");
  EXPECT_THAT(listing, Not(ContainsRegex("OpConstantComposite.*OpConstantComposite")));
  EXPECT_THAT(
      messages("#version 130\nvoid main() { switch (1) { case 2: case 3:\ncase 2: break; } }"),
      HasSubstr("3: error: 'case' : duplicated value"));
  EXPECT_THAT(messages("void g(); void f() { g(); } void g() { f(); } void main() { f(); }"),
              HasSubstr("Recursion"));
  EXPECT_THAT(messages("void g(); void f() { g(); } void main() { f(); }"),
              HasSubstr("No function definition"));
  EXPECT_EQ(messages("void g(); void f() { g(); } void main() {}"), "");
}

TEST(GlslangPatches, ContinuesALongConstant) {
  std::string table = "0";
  for (int i = 1; i < 70'000; ++i) table += i == 69'999 ? ",12345" : ",0";
  const Outcome outcome =
      compile("#version 450\nconst int t[] = int[](" + table +
              ");\nlayout(location = 0) out int c;" + "void main() { int i = 69999; c = t[i]; }");
  ASSERT_EQ(outcome.messages, "");
  const ir::Shader shader = import_spirv(outcome.words, {});
  EXPECT_EQ(shader.interface.outputs.size(), 1U);
}

TEST(GlslangPatches, ConvertsTheBoolsOfAStructInABlock) {
  EXPECT_THAT(valid_module("#version 450\nstruct S { bool b; bvec2 v[2]; };\n"
                           "layout(std140, binding = 0) uniform U { S from; bool all[2]; };\n"
                           "layout(std430, binding = 1) buffer B { S to; bool same; };\n"
                           "S pick(bool b[2]) { return b[0] ? from : to; }\n"
                           "void main() { S own = pick(all); to = from; same = own == from; }"),
              HasSubstr("OpLogicalEqual"));
}

TEST(GlslangPatches, AlignsAReferenceThatIsLoadedThroughAnother) {
  EXPECT_THAT(
      valid_module("#version 450\n#extension GL_EXT_buffer_reference : require\n"
                   "layout(buffer_reference, buffer_reference_align = 4) buffer C { uint n; };\n"
                   "layout(buffer_reference, buffer_reference_align = 8) buffer T { C c; };\n"
                   "layout(push_constant) uniform P { T t; };\nvoid main() { t.c.n += 3u; }"),
      ContainsRegex("OpLoad[^\n]* Aligned 8"));
}

TEST(GlslangPatches, CountsAndFindsBitsIn32Bits) {
  for (const char* type : {"int8_t", "u16vec2", "uint64_t", "i64vec3"}) {
    EXPECT_THAT(
        valid_module(sized_types + fmt::format("layout(binding = 0) buffer B {{ {0} x; }};\n"
                                               "void main() {{ x = {0}(findMSB(x) + "
                                               "findLSB(x) + bitCount(x)); }}",
                                               type)),
        HasSubstr("OpUConvert"));
  }
}

TEST(GlslangPatches, ConvertsToTypesThatAreOnlyStored) {
  for (const char* to : {"float16_t", "i16vec2", "uint16_t", "int8_t", "u8vec2"}) {
    for (const char* from : {"float", "int", "uvec2", "bool"}) {
      EXPECT_THAT(valid_module(fmt::format("#version 450\n"
                                           "#extension GL_EXT_shader_16bit_storage : require\n"
                                           "#extension GL_EXT_shader_8bit_storage : require\n"
                                           "layout(binding = 0) buffer B {{ {0} to; {1} from; }};\n"
                                           "void main() {{ to = {0}(from); to = {0}({1}(1)); }}",
                                           to, from)),
                  HasSubstr("Convert"));
    }
  }
}

TEST(GlslangPatches, GivesNoStrideToAnArrayOutsideABlock) {
  EXPECT_THAT(valid_module("#version 450\nlayout(binding = 0) buffer B { int a[4]; };\n"
                           "void main() { a[0] = 1; int own[4] = a; a[1] = own[a[2]]; }"),
              ContainsRegex("OpTypeArray.*OpTypeArray"));
}

TEST(GlslangPatches, KeepsAFileNameThatIsNotAscii) {
  const std::string name = "\xC3\xA9t\xC3\xA9.frag";
  const std::vector<uint32_t> words =
      compile("void main() {}", {}, ir::Stage::fragment, name).words;
  EXPECT_THAT(std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size()),
              HasSubstr(name));
}

TEST(GlslangPatches, PrintsNothingForAVersionThatIsTooOld) {
  testing::internal::CaptureStdout();
  const std::string said =
      messages("#version 120\nvoid main() { missing; }", {.dialect = Dialect::opengl_spirv});
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_THAT(said, testing::AllOf(HasSubstr("require version 330"), HasSubstr("'missing'")));
}

TEST(GlslangPatches, RemovesTheMacroOfAnExtension) {
  const std::string source = "#ifdef GL_ARB_gpu_shader5\n#error has it\n#endif\nvoid main() {}";
  EXPECT_THAT(messages(source), HasSubstr("has it"));
  EXPECT_EQ(messages(source, {.missing_extensions = {"GL_ARB_gpu_shader5"}}), "");
}

TEST(GlslangPatches, ANewerVersionKeepsTheMeaning) {
  const std::string head =
      "#version 120\nconst int needs_420 = findMSB(2);\nconst int sample = 1, patch = 2;\n"
      "// \\\nconst int seen = 1;\n#ifdef GL_core_profile\n#error\n#endif";
  for (const char* truth :
       {"__VERSION__ == 120", "max(1, 2) / 4 == 0.5", "sample + patch + seen == 4"})
    EXPECT_TRUE(holds(head, truth)) << truth;
}

TEST(GlslangPatches, TranslatesFtransformAndNoise) {
  EXPECT_EQ(messages("void main() { gl_Position = ftransform(void) + noise4(gl_Normal); }", opengl,
                     ir::Stage::vertex),
            "");
  EXPECT_EQ(messages("vec4 ftransform(float x) { return vec4(x); }\n"
                     "void main() { gl_Position = ftransform(1.0); }",
                     opengl, ir::Stage::vertex),
            "");
}

TEST(GlslangPatches, HasTheOwnNamesOfExtensions) {
  EXPECT_EQ(messages("#extension GL_ARB_draw_instanced : require\n"
                     "void main() { gl_Position = vec4(gl_InstanceIDARB); }",
                     opengl, ir::Stage::vertex),
            "");
  EXPECT_EQ(messages("#extension GL_EXT_gpu_shader4 : require\nuniform usampler2D s;\n"
                     "uniform samplerCubeShadow t; varying out vec4 c;\n"
                     "void main() { unsigned int u = texelFetch2D(s, textureSize2D(s, 0), 0).x;\n"
                     "c = shadowCube(t, vec4(u)); }"),
            "");
  EXPECT_EQ(messages("#version 310 es\n#extension GL_NV_image_formats : require\n"
                     "layout(r8) uniform writeonly highp image2D i; void main() {}"),
            "");
  EXPECT_EQ(messages("#version 460\n#extension GL_ARB_shader_atomic_counter_ops : require\n"
                     "layout(binding = 0) uniform atomic_uint a;\n"
                     "void main() { atomicCounterOrARB(a, 1u); }"),
            "");
}

TEST(GlslangPatches, AcceptsWhatOlderVersionsAllow) {
  for (const char* valid :
       {"#ifndef __VERSION__\n#error\n#endif", "// A licence.\n#version 300 es",
        "#version 140\nconst mat2 m = inverse(mat2(1));", "struct A { struct B { int i; } b; };",
        "#version 420\nlayout(r32f) uniform image2D i; void f(image2D p) {} void g() { f(i); }"})
    EXPECT_EQ(messages(std::string(valid) + "\nvoid main() {}"), "") << valid;
  EXPECT_EQ(messages("#version 150 compatibility\nlayout(points) in;\n"
                     "layout(points, max_vertices = 1) out; in gl_PerVertex { vec4 gl_Position; } "
                     "gl_in[];\nvoid main() { gl_FrontColor = gl_in[0].gl_Position; }",
                     opengl, ir::Stage::geometry),
            "");
}

TEST(GlslangPatches, RefusesInvalidDeclarationsAtTheirLine) {
  const std::string head = "#version 150 compatibility\n";
  for (const char* invalid :
       {"in B { int i; };", "float a[ivec2(2)];", "float a[]; void f() { a[5] = 1.0; } float a[3];",
        "void b() {} in b { vec4 v; } i;", "struct S { sampler2D s; }; void f(out S s) {}",
        "out vec4 c; void f() { c = gl_FragColor; }"})
    EXPECT_THAT(messages(head + invalid + "\nvoid main() {}"), HasSubstr("a:2: error")) << invalid;
  for (const char* invalid :
       {"in vec4 a[2]; in vec4 b[3];", "in vec4 a[]; vec4 f() { return a[2]; } layout(lines) in;"})
    EXPECT_THAT(messages(head + invalid, opengl, ir::Stage::geometry), HasSubstr("a:2: error"));
}

// Whether the output of a vertex shader that starts with `head` is imported as invariant.
bool has_invariant_position(const std::string& head, const GlslOptions& options = {}) {
  Diagnostics diagnostics;
  const std::string source = head + "\nvoid main() { gl_Position = vec4(1); }";
  const SpirvModule module =
      compile_glsl(ir::Stage::vertex, {{{"a", source}}}, options, diagnostics).value();
  return import_spirv(module.words, module.import_options).interface.outputs.at(0).invariant;
}

TEST(GlslangPatches, RecordsTheInvariantPragmaWhereThePreprocessorPassesItOn) {
  const std::string pragma = "#pragma STDGL invariant(all)\n";
  const std::string header = "genslc_invariant_pragma.glsl";
  const GlslOptions options{.include_directories = {testing::TempDir()}};
  std::ofstream(testing::TempDir() + header) << pragma;
  for (const std::string version : {"#version 120\n", "#version 450\n"}) {
    SCOPED_TRACE(version);
    EXPECT_TRUE(has_invariant_position(version + pragma));
    EXPECT_TRUE(has_invariant_position(version + "#include <" + header + ">", options));
    EXPECT_FALSE(has_invariant_position(version + "// " + pragma));
    EXPECT_FALSE(has_invariant_position(version + "#if 0\n" + pragma + "#endif"));
  }
  std::filesystem::remove(testing::TempDir() + header);
}

TEST(GlslangPatches, RecordsASmoothColourHoweverItIsWritten) {
  const auto interpolation = [](const std::string& head) {
    Diagnostics diagnostics;
    const std::string source =
        "#version 130\n" + head + "\nvoid main() { gl_FragColor = gl_Color; }";
    const SpirvModule module =
        compile_glsl(ir::Stage::fragment, {{{"a", source}}}, {}, diagnostics).value();
    return import_spirv(module.words, module.import_options).interface.inputs.at(0).interpolation;
  };
  using enum ir::Interpolation;
  EXPECT_EQ(interpolation("smooth in vec4 gl_Color;"), smooth);
  EXPECT_EQ(interpolation("smooth in highp vec4 gl_Color;"), smooth);
  EXPECT_EQ(interpolation("#define MODE smooth\nMODE in vec4 gl_Color;"), smooth);
  EXPECT_EQ(interpolation("in vec4 gl_Color;"), shade_model);
  EXPECT_EQ(interpolation("#if 0\nsmooth in vec4 gl_Color;\n#endif"), shade_model);
}

TEST(GlslangPatches, IgnoresAShortStdglPragma) {
  for (const std::string version : {"#version 120\n", "#version 450\n"}) {
    for (const char* pragma :
         {"#pragma STDGL", "#pragma STDGL invariant", "#pragma STDGL invariant("})
      EXPECT_FALSE(has_invariant_position(version + pragma)) << version << pragma;
  }
}

TEST(GlslangPatches, SharedLimitsFollowTheirOptions) {
  const std::string head = "#version 130\n#define ONE GL_ARB_ ## texture_gather";
  EXPECT_TRUE(holds(head, "gl_MaxDrawBuffers == 8 && ONE == 1"));
  EXPECT_TRUE(holds(head, "gl_MaxDrawBuffers == 3", {.limits = {{"MaxDrawBuffers", 3}}}));
  EXPECT_TRUE(holds(head, "gl_MaxDrawBuffers == 8"));
}

}  // namespace
}  // namespace genslc::frontend
