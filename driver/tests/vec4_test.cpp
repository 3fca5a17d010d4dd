// Checks the vec4 instructions that are emitted for small vertex shaders. The tests in
// runtime-tests/ check that the code computes the right values.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "driver/tests/compile_glsl.h"

namespace genslc::driver {
namespace {

Object vertex(std::string_view body, std::string_view target = "hsw") {
  return compile_glsl("test.vert",
                      fmt::format(R"(
      layout(location = 0) in vec4 a; layout(location = 1) in vec4 b; layout(location = 2) in int n;
      layout(push_constant) uniform P {{ mat4 m; vec4 u; }};
      layout(binding = 0) uniform U {{ vec4 table[64]; }};
      void main() {{ {}; }})",
                                  body),
                      {.target = isa::find_target(target)});
}

// Every shader needs two instructions for the message header, one for the vertex header, and the
// send.
constexpr unsigned overhead = 4;

TEST(Vec4, ComputesAVectorInOneInstructionAndInPlace) {
  const Object object = vertex("gl_Position = a.wzyx * -abs(b)");
  EXPECT_EQ(cost_of(object).instructions, overhead + 1) << object_assembly(object);
}

TEST(Vec4, MultipliesByAMatrixInFourOnEitherSide) {
  EXPECT_EQ(cost_of(vertex("gl_Position = m * a")).instructions, overhead + 4);
  EXPECT_EQ(count_lines(vertex("gl_Position = a * m"), "dp4 "), 4);
}

TEST(Vec4, TakesAnImpliedOneAsAHomogeneousProduct) {
  EXPECT_EQ(count_lines(vertex("gl_Position = vec4(dot(vec4(a.xyz, 1), u), 0, 0, 1)"), "dph "), 1);
}

TEST(Vec4, LoadsSmallConstantsAsOneVector) {
  const Object object = vertex("gl_Position = vec4(0.5, -2, 0, 1)");
  EXPECT_EQ(count_lines(object, ":vf"), 1);
  EXPECT_EQ(cost_of(object).instructions, overhead + 1);
}

TEST(Vec4, ReadsAnIndexedVectorInOneMessage) {
  for (const char* target : {"g45", "snb", "hsw"})
    EXPECT_EQ(cost_of(vertex("gl_Position = table[n]", target)).sends, target[0] == 'g' ? 3U : 2U)
        << target;
}

TEST(Vec4, KeepsAVectorTogetherRoundALoop) {
  const Object object =
      vertex("vec4 v = a; for (int i = 0; i < n; ++i) v = fract(v * b); gl_Position = v");
  EXPECT_EQ(count_lines(object, "frc "), 1) << object_assembly(object);
}

TEST(Vec4, WritesStraightGeometryWithoutScratchOnSandyBridge) {
  const Object object = compile_glsl("test.geom", R"(
      layout(triangles) in; layout(triangle_strip, max_vertices = 64) out;
      void main() {
        for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }
      })",
                                     {.target = isa::find_target("snb")});
  EXPECT_EQ(cost_of(object).spills, 0U);
  EXPECT_EQ(cost_of(object).sends, 5U);
}

}  // namespace
}  // namespace genslc::driver
