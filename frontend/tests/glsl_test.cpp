#include <gmock/gmock.h>

#include "frontend/glsl/compiler.h"
#include "frontend/glsl/repairs.h"

namespace genslc::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::vector<std::string> messages(const std::string& text, const GlslOptions& options = {},
                                  ir::Stage stage = ir::Stage::fragment) {
  Diagnostics diagnostics;
  const auto module = compile_glsl(stage, {{{"a:1.frag", text}}}, options, diagnostics);
  EXPECT_EQ(module.has_value(), std::ranges::none_of(diagnostics, &Diagnostic::is_error));
  std::vector<std::string> lines;
  for (const Diagnostic& diagnostic : diagnostics) lines.push_back(diagnostic.text());
  return lines;
}

TEST(Glsl, NamesTheFileAndLineOfAnError) {
  EXPECT_THAT(messages("#version 450\nvoid main() {\n  missing = 1;\n}"),
              ElementsAre("a:1.frag:3: error: 'missing' : undeclared identifier"));
}

TEST(Glsl, RefusesSubroutinesByName) {
  EXPECT_THAT(messages("#version 400\n/* A\n comment. */ subroutine vec4 pick();\nvoid main() {}"),
              ElementsAre("a:1.frag:3: error: not supported: subroutines"));
  EXPECT_THAT(messages("#version 120\nfloat subroutine = missing;\nvoid main() {}"),
              testing::Contains(HasSubstr("2: error: 'missing' : undeclared identifier")));
}

TEST(Glsl, AnErrorNamesTheUnknownExtensionThatTheSourceEnables) {
  const std::string head = "#version 450\n#extension GL_XYZ_glow : enable\n";
  EXPECT_THAT(messages(head + "void main() { glow(); }"),
              testing::Contains(
                  testing::AllOf(StartsWith("a:1.frag:3: error: 'glow'"),
                                 HasSubstr("not supported: GL_XYZ_glow, which line 2 enables"))));
  EXPECT_THAT(messages(head + "void main() {}"), ElementsAre(HasSubstr("warning")));
}

TEST(Glsl, ReportsTheErrorThatNoNewerVersionGetsPast) {
  EXPECT_THAT(messages("#version 120\nint a = 1 << 2;\nvoid main() { missing = a; }"),
              testing::Contains(HasSubstr("3: error: 'missing'")));
  EXPECT_THAT(messages("#version 120\nfloat sample;\nvoid main() { missing = sample; }"),
              testing::Contains(HasSubstr("3: error: 'missing'")));
}

TEST(Glsl, NamesAFunctionThatGlslangDoesNotFold) {
  EXPECT_THAT(messages("#version 120\nfloat a[findMSB(8)];\nvoid main() {}"),
              testing::Contains(HasSubstr("not supported: findMSB in a constant expression")));
}

TEST(Glsl, CountsLinesThatEndInCarriageReturns) {
  EXPECT_THAT(messages("#version 450\rvoid main() {\r\n  missing = 1;\r}"),
              ElementsAre(StartsWith("a:1.frag:3: error")));
}

TEST(Glsl, TakesOpenGlRulesForVersionsThatVulkanLacks) {
  const std::string body = "\nuniform mediump vec4 c; void main() { gl_FragColor = c; }";
  for (const char* version :
       {"", "#version 100", "#version 120", "/**/ # version 150 compatibility"}) {
    EXPECT_THAT(messages(version + body), testing::Not(testing::Contains(HasSubstr(": error:"))))
        << version;
  }
  EXPECT_THAT(messages("#version 450\nuniform vec4 c; void main() {}"),
              ElementsAre(HasSubstr("non-opaque uniforms outside a block")));
}

TEST(Glsl, WarnsWhenItNeedsANewerVersion) {
  const std::string source =
      "#version 120\nvoid main() { gl_FragColor = vec4(round(gl_Color.x)); }";
  EXPECT_THAT(messages(source),
              ElementsAre(StartsWith("a:1.frag:2: warning: compiled as GLSL 150")));
  EXPECT_THAT(messages(source, {.strict_version = true}),
              testing::Contains(StartsWith("a:1.frag:2: error")));
}

TEST(Glsl, SuppliesFtransformUnlessTheSourceDoes) {
  const std::string main = "void main() { gl_Position = ftransform(); }";
  EXPECT_THAT(messages(main, {}, ir::Stage::vertex), IsEmpty());
  EXPECT_THAT(messages("#define ftransform() vec4(1.0)\n" + main, {}, ir::Stage::vertex),
              IsEmpty());
}

TEST(Glsl, RefusesTextThatIsNotGlsl) {
  EXPECT_THAT(messages("\xFF\xFE#"), ElementsAre(HasSubstr("UTF-16")));
  EXPECT_THAT(messages({"\n\0", 2}), ElementsAre("a:1.frag:2: error: the source holds a NUL byte"));
  EXPECT_THAT(messages("\n#extension GL_ARB_bindless_texture : require"),
              ElementsAre("a:1.frag:2: error: not supported: GL_ARB_bindless_texture"));
}

TEST(Glsl, RefusesAConvertedOutArgumentWhoseIndexCannotGoFirst) {
  const auto call = [](const std::string& arguments) {
    return messages(
        "#version 120\nuniform int u;\nvoid f(out int x, int y) { x = y; }\n"
        "void main() { vec4 v; int i = u;\nf(" +
        arguments + ");\ngl_FragColor = v; }");
  };
  for (const char* fine : {"v[i], i + 1", "v[i], int(i <= 2)", "v[1], i++", "v.y, i = 2"})
    EXPECT_THAT(call(fine), IsEmpty()) << fine;
  for (const char* refused : {"v[i], i++", "v[i], i = 2", "v[i++], i", "v[u > 0 ? i + 1 : 0], 1"})
    EXPECT_THAT(call(refused), ElementsAre(StartsWith("a:1.frag:5: error: not supported: an ind")))
        << refused;
}

TEST(Glsl, TakesAGeometryShadersVaryingForAnOutput) {
  EXPECT_THAT(
      messages(
          "#version 150 compatibility\nlayout(points) in; layout(points, max_vertices = 1) out;"
          "varying float v; void main() { v = 1.0; }",
          {}, ir::Stage::geometry),
      IsEmpty());
}

TEST(Glsl, KeepsExtensionsThatANewerVersionContains) {
  EXPECT_THAT(
      messages(
          "#version 460\n#extension GL_ARB_shader_atomic_counter_ops : require\n"
          "layout(binding = 0) uniform atomic_uint a; void main() { atomicCounterOrARB(a, 1u); }",
          {.dialect = Dialect::opengl}),
      IsEmpty());
  EXPECT_THAT(messages("#version 310 es\n#extension GL_NV_image_formats : require\n#ifdef GL_ES\n"
                       "layout(r8) uniform writeonly highp image2D i;\n#endif\n"
                       "void main() { imageStore(i, ivec2(0), vec4(0.0)); }",
                       {.dialect = Dialect::opengl}),
              ElementsAre(HasSubstr("warning: compiled as GLSL 460")));
}

TEST(Glsl, ReadsNoFileWhenToldNotTo) {
  const std::string source = "#include \"/proc/self/comm\"\n";
  EXPECT_THAT(messages(source), testing::Not(testing::Contains(HasSubstr("cannot find"))));
  EXPECT_THAT(messages(source, {.reads_files = false}), ElementsAre(HasSubstr("cannot find")));
}

TEST(Glsl, RefusesMacrosThatKeepDoublingAsOverALimit) {
  std::string source = "#define D(a) a a\nvoid main() {\n";
  for (int i = 0; i < 30; ++i) source += "D(";
  Diagnostics diagnostics;
  compile_glsl(ir::Stage::vertex, {{{"a", source + ";" + std::string(30, ')') + "}"}}}, {},
               diagnostics);
  ASSERT_EQ(diagnostics.size(), 1U);
  EXPECT_EQ(diagnostics[0].kind, ir::Error::Kind::over_limit);
  EXPECT_EQ(diagnostics[0].line, 3U);
}

std::string repaired(std::string_view text) {
  SourceFacts facts;
  return Repairs(text, facts).apply(facts, DepthTextureMode::luminance);
}

TEST(GlslRepairs, RoundsOnlyDigitsThatAFloatCannotHold) {
  EXPECT_EQ(repaired("3.1415926535f 0.7 16777217.0 2147483500.0 123456789 0x1234567e+1"),
            "3.1415927 0.7 16777216.0 2147483520.0 123456789 0x1234567e+1");
  EXPECT_EQ(repaired("0.1 0.1lf"), "0.10000000149011612 0.1lf");
  for (const char* kept :
       {"#include <1.23456789012>\n", "f(\"1.23456789012\");", "#define D 1.23456789012 ## lf\n"})
    EXPECT_EQ(repaired(kept), kept);
}

TEST(GlslRepairs, BracesOnlyABareLoopBody) {
  EXPECT_EQ(repaired("do\nint i;\nwhile (c);"), "do {\nint i;\n} while (c);");
  EXPECT_EQ(repaired("#define M do f(); while (c)\n"), "#define M do { f(); } while (c)\n");
  for (const char* kept : {"do if (a) while (b) f(); while (c);", "#define A do\nf(); while (c);",
                           "do f();\n#if A\nwhile (a);\n#else\nwhile (b);\n#endif\n"})
    EXPECT_EQ(repaired(kept), kept);
}

TEST(GlslRepairs, WrapsOnlyBuiltInShadowLookups) {
  EXPECT_EQ(repaired("shadow2D\n(s, f(shadow1DLod(t, c, 0.0))).a"),
            "vec4(shadow2D\n(s, f(vec4(shadow1DLod(t, c, 0.0).xyz, 1.0))).xyz, 1.0).a");
  for (const char* kept : {"float shadow2D(vec3 c); x = shadow2D(c);", "shadow2Dx(s, c)",
                           "#define S shadow2D(s, c)\n#define shadow2D(s, c) f(c)\n"})
    EXPECT_EQ(repaired(kept), kept);
}

TEST(GlslRepairs, HeedWhatOtherFilesSay) {
  SourceFacts facts;
  const Repairs first("shadow2D(0.1)", facts);
  const Repairs second("float shadow2D(double x);", facts);
  EXPECT_EQ(first.apply(facts, DepthTextureMode::luminance), "shadow2D(0.10000000149011612)");
}

TEST(Glsl, SurvivesAVeryLongExpression) {
  std::string sum = "gl_Color";
  for (int i = 0; i < 25'000; ++i) sum += "+gl_Color";
  EXPECT_THAT(messages("void main() { gl_FragColor = " + sum + "; }"), IsEmpty());
}

}  // namespace
}  // namespace genslc::frontend
