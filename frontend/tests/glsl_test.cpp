#include <fmt/core.h>
#include <gmock/gmock.h>

#include "frontend/glsl/compiler.h"
#include "frontend/glsl/extensions.h"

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

TEST(Glsl, BlamesAnUnknownExtensionForASyntaxError) {
  EXPECT_THAT(messages("#version 450\n#extension GL_XYZ_glow : enable\nglowing vec4 c;"),
              testing::Contains("a:1.frag:3: error: not supported: GL_XYZ_glow, which line 2 "
                                "enables and this line may need"));
}

TEST(Glsl, HasANameAndAMacroForEachAddedExtension) {
  for (const Extension& extension : added_extensions()) {
    const std::string source = fmt::format(
        "#version {0}\n#extension {1} : require\n#ifndef {1}\n#error\n#endif\nvoid main() {{}}",
        extension.is_for_es ? "310 es" : "130", extension.name);
    EXPECT_THAT(messages(source, {.dialect = Dialect::opengl}), IsEmpty()) << extension.name;
  }
}

TEST(Glsl, TakesWhatAnExtensionBringsFromANewerVersionWithoutAWarning) {
  const auto with = [](std::string_view extension, std::string_view code, ir::Stage stage) {
    return messages(fmt::format("#version 130\n#extension GL_{} : require\n{}", extension, code),
                    {.strict_version = true}, stage);
  };
  constexpr std::pair<std::string_view, std::string_view> fragment_shaders[] = {
      {"ARB_arrays_of_arrays", "uniform vec4 a[2][3]; void main() { gl_FragColor = a[1][2]; }"},
      {"ARB_conservative_depth", "layout(depth_less) out float gl_FragDepth; void main() {}"},
      {"ARB_fragment_layer_viewport", "void main() { gl_FragColor = vec4(gl_Layer); }"},
      {"ARB_texture_query_levels",
       "uniform sampler2D sample; void main() { gl_FragColor = vec4(textureQueryLevels(sample)); "
       "}"},
      {"AMD_shader_stencil_export", "void main() { gl_FragStencilRefAMD = 1; }"}};
  for (const auto& [extension, code] : fragment_shaders)
    EXPECT_THAT(with(extension, code, ir::Stage::fragment), IsEmpty()) << extension;
  EXPECT_THAT(with("ARB_compute_shader",
                   "layout(local_size_x = 2) in; shared int s; void main() {}", ir::Stage::compute),
              IsEmpty());
}

TEST(Glsl, TakesNewerOverloadsIfNothingElseCompiles) {
  EXPECT_THAT(messages("#version 120\nuniform int i; void main() { int size = abs(i); }"),
              ElementsAre(HasSubstr("warning: compiled as GLSL 460")));
}

TEST(Glsl, MakesOutputsInvariantForThePragma) {
  Diagnostics diagnostics;
  const auto module = compile_glsl(
      ir::Stage::vertex,
      {{{"a",
         "#version 120\n#pragma STDGL invariant(all)\nvoid main() { gl_Position = gl_Vertex; }"}}},
      {}, diagnostics);
  ASSERT_TRUE(module);
  EXPECT_THAT(import_spirv(module->words, module->import_options).interface.outputs,
              ElementsAre(testing::Field(&ir::Varying::invariant, true)));
}

TEST(Glsl, SaysNothingOfWhatOpenGlOnlyDeprecates) {
  EXPECT_THAT(messages("#version 130\nvarying vec4 v; void main() { gl_FragColor = v; }"),
              IsEmpty());
}

TEST(Glsl, HasRectangleTexturesWithoutBeingAsked) {
  EXPECT_THAT(messages("uniform sampler2DRect s; void main() {}"), IsEmpty());
}

TEST(Glsl, ChecksAnObjectThatIsNotAWholeStage) {
  Diagnostics diagnostics;
  EXPECT_TRUE(check_glsl(ir::Stage::vertex, {"a", "float f(); float g() { return f(); }"}, {},
                         diagnostics));
  EXPECT_FALSE(check_glsl(ir::Stage::vertex, {"a", "float g() { return f(); }"}, {}, diagnostics));
}

TEST(Glsl, ReportsTheErrorThatNoNewerVersionGetsPast) {
  EXPECT_THAT(messages("#version 120\nint a = 1 << 2;\nvoid main() { missing = a; }"),
              testing::Contains(HasSubstr("3: error: 'missing'")));
  EXPECT_THAT(messages("#version 120\nfloat sample;\nvoid main() { missing = sample; }"),
              testing::Contains(HasSubstr("3: error: 'missing'")));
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

TEST(Glsl, RefusesTextThatIsNotGlsl) {
  EXPECT_THAT(messages("\xFF\xFE#"), ElementsAre(HasSubstr("UTF-16")));
  EXPECT_THAT(messages({"\n\0", 2}), ElementsAre("a:1.frag:2: error: the source holds a NUL byte"));
  EXPECT_THAT(
      messages("\n#extension GL_ARB_bindless_texture : require"),
      ElementsAre(HasSubstr("2: error: '#extension' : extension not supported: GL_ARB_bind")));
}

TEST(Glsl, TakesAGeometryShadersVaryingForAnOutput) {
  EXPECT_THAT(
      messages(
          "#version 150 compatibility\nlayout(points) in; layout(points, max_vertices = 1) out;"
          "varying float v; void main() { v = 1.0; }",
          {}, ir::Stage::geometry),
      IsEmpty());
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

TEST(Glsl, SurvivesAVeryLongExpression) {
  std::string sum = "gl_Color";
  for (int i = 0; i < 25'000; ++i) sum += "+gl_Color";
  EXPECT_THAT(messages("void main() { gl_FragColor = " + sum + "; }"), IsEmpty());
}

}  // namespace
}  // namespace genslc::frontend
