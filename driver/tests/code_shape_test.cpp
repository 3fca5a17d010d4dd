// Checks which instructions the back end emits for small shaders. The tests in runtime-tests/ check
// that the code computes the right values.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "driver/tests/compile_glsl.h"

namespace genslc::driver {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Object fragment(std::string_view body, const PipelineOptions& options = {.simd = 8}) {
  return compile_glsl("test.frag",
                      fmt::format(R"(
      layout(location = 0) in vec4 v; layout(location = 0) out vec4 color;
      layout(binding = 0) uniform sampler2D image; layout(binding = 1) uniform U {{ vec4 u; int n; }};
      void main() {{ {}; }})",
                                  body),
                      options);
}

TEST(CodeShape, BuildsPayloadsInPlace) {
  const Object object = fragment("color = texture(image, v.xy)");
  EXPECT_EQ(cost_of(object).instructions, 4U);
  EXPECT_EQ(count_lines(object, "mov "), 0);
}

TEST(CodeShape, FoldsSignsClampsAndConstantsIntoAMad) {
  const Object object = fragment("color = vec4(clamp(-abs(v.x) * 3.5 + 0.25, 0.0, 1.0), v.yzw)");
  EXPECT_EQ(count_lines(object, R"(mad .*\(sat\).*\(abs\))"), 1);
  EXPECT_EQ(cost_of(object).instructions, 6U);
}

TEST(CodeShape, ComputesUniformValuesOnceAndPushesTheirBuffer) {
  const Object object = fragment("color = v * sqrt(u.x)");
  EXPECT_EQ(count_lines(object, R"(math.sqt \(1\|)"), 1);
  EXPECT_EQ(cost_of(object).sends, 1U);
}

TEST(CodeShape, TestsAConjunctionInOneFlag) {
  const Object object = fragment("color = v.x < u.x && v.y < u.y ? v : u");
  EXPECT_EQ(count_lines(object, "cmp "), 2);
  EXPECT_EQ(count_lines(object, "and "), 0);
}

TEST(CodeShape, ClosesACountedLoopWithOneBranchAndNoCopy) {
  const Object object = fragment("vec4 c = v; for (int i = 0; i < 100; ++i) c = sin(c); color = c");
  EXPECT_EQ(count_lines(object, R"(f\d\.\d\) +while)"), 1);
  EXPECT_EQ(count_lines(object, R"(break|mov \(8)"), 0);
}

TEST(CodeShape, AsksTheSamplerOnlyForWhatIsUsed) {
  const Object object = fragment("color = vec4(textureLod(image, v.xy, 0.0).x, v.yzw)");
  // The descriptor shows one register in each half of the payload, a response of one register, and
  // the sampler message that takes no level of detail.
  EXPECT_EQ(count_lines(object, "sends .*0x0?21380"), 1) << object_assembly(object);
}

TEST(CodeShape, StartsEverySampleBeforeItWaitsForOne) {
  const char* body =
      "color = sqrt(texture(image, v.xy)); color += sqrt(texture(image, v.zw)); color *= "
      "texture(image, v.xz)";
  EXPECT_LT(1.5 * cost_of(fragment(body)).cycles,
            cost_of(fragment(body, {.disabled = {"schedule"}, .simd = 8})).cycles);
}

constexpr std::string_view many_values = R"(
    vec4 values[24];
    for (int i = 0; i < 24; ++i) values[i] = texture(image, v.xy + float(i));
    for (int k = 0; k < n; ++k)
      for (int i = 0; i < 24; ++i) values[i] = values[i] * values[(i + 7) % 24] + u;
    color = vec4(0);
    for (int i = 0; i < 24; ++i) color += values[i])";

TEST(CodeShape, DropsAWidthRatherThanSpill) {
  const Object object = fragment(many_values, {});
  EXPECT_EQ(object.stages[0].kernels.size(), 1U);
  EXPECT_EQ(cost_of(object).spills, 0U);
}

TEST(CodeShape, SpillsAWidthThatWasAskedFor) {
  const Object object = fragment(many_values, {.simd = 16});
  EXPECT_GT(cost_of(object).spills, 0U);
  EXPECT_GE(object.stages[0].state.scratch_bytes, 2048U);
}

TEST(CodeShape, GivesALargeWorkgroupTheWidthThatItNeeds) {
  const std::string text =
      "layout(local_size_x = 1024) in; layout(binding = 0) buffer B { uint n[]; }; void main() { "
      "n[gl_LocalInvocationIndex] = 1; }";
  const Object object = compile_glsl("test.comp", text);
  EXPECT_EQ(object.stages[0].kernels.at(0).simd, 32U);
  EXPECT_EQ(object.stages[0].state.compute.threads_per_group, 32);
  EXPECT_THAT([&] { compile_glsl("test.comp", text, {.simd = 8}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("needs SIMD32")));
}

}  // namespace
}  // namespace genslc::driver
