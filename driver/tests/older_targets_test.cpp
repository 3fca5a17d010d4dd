// Checks which shaders the older targets refuse, and the text of the errors.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "driver/tests/compile_glsl.h"

namespace genslc::driver {
namespace {

using testing::HasSubstr;

// The body starts on line 5.
std::string refusal_of(std::string_view body, std::string_view target) try {
  compile_glsl("test.frag",
               fmt::format("layout(location = 0) in vec4 a; layout(location = 0) out vec4 color;\n"
                           "layout(binding = 0) uniform sampler2D images[20];\n"
                           "void main() {{ color = a;\n{} }}",
                           body),
               {.target = isa::find_target(target)});
  return "";
} catch (const std::runtime_error& error) {
  return error.what();
}

std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += fmt::format(fmt::runtime(text), i);
  return result;
}

TEST(OlderTargets, NameTheLineAndTheFirstTargetWithAFeature) {
  EXPECT_THAT(refusal_of("color = textureGather(images[0], a.xy);", "ilk"),
              HasSubstr("test.frag:5: error: not supported: textureGather on ilk (the first target "
                        "with it is snb)"));
  const std::string many = repeated("color += texture(images[{}], a.xy);", 17);
  EXPECT_THAT(refusal_of(many, "ivb"), HasSubstr("more than 16 samplers on ivb"));
  EXPECT_EQ(refusal_of(many, "hsw"), "");
}

TEST(OlderTargets, NestNoDeeperThanTheMaskStack) {
  const auto loops = [](int depth) {
    return repeated("for (float i{0} = 0; i{0} < color.x; ++i{0})\n", depth) + "color *= a;";
  };
  EXPECT_EQ(refusal_of(loops(7), "g45"), "");
  EXPECT_THAT(refusal_of(loops(8), "g45"), HasSubstr(":12: error: not supported: loops nested"));
  EXPECT_EQ(refusal_of(loops(8), "snb"), "");
}

TEST(OlderTargets, RefuseALoopThatTheyCannotJumpOver) {
  const std::string loop =
      "while (color.w < a.w) {" + repeated("color = sin(color.yzwx) + {}.5;", 2500) + "}";
  EXPECT_THAT(refusal_of(loop, "ilk"), HasSubstr("error: a branch or a loop holds more code"));
}

}  // namespace
}  // namespace genslc::driver
