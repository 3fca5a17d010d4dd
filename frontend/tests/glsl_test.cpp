#include <gmock/gmock.h>

#include "frontend/glsl/compiler.h"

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

TEST(Glsl, SurvivesAVeryLongExpression) {
  std::string sum = "gl_Color";
  for (int i = 0; i < 25'000; ++i) sum += "+gl_Color";
  EXPECT_THAT(messages("void main() { gl_FragColor = " + sum + "; }"), IsEmpty());
}

}  // namespace
}  // namespace genslc::frontend
