// Checks the launch state and code of tessellation and geometry stages, and the effects of the
// pipeline key.

#include <gmock/gmock.h>

#include "driver/tests/compile_glsl.h"

namespace genslc::driver {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

gen::GeometryState geometry_state(const std::string& body) {
  const std::string head = R"(
      layout(triangles) in; layout(triangle_strip, max_vertices = 6) out;
      layout(binding = 0) uniform U { int n; };
      void emit(int i) { gl_Position = gl_in[i % 3].gl_Position; EmitVertex(); })";
  return compile_glsl("test.geom", head + "void main() {" + body + "}").stages[0].state.geometry;
}

TEST(Geometry, OneStripOfKnownLengthNeedsNeitherCountNorCuts) {
  const auto state = geometry_state("for (int i = 0; i < 4; ++i) emit(i); EndPrimitive();");
  EXPECT_TRUE(state.has_static_count);
  EXPECT_EQ(state.static_count, 4);
  EXPECT_EQ(state.control_data_size, 0);
  EXPECT_FALSE(state.includes_vertex_handles);
}

TEST(Geometry, ACutInALoopMayComeBeforeAVertex) {
  const auto state = geometry_state("for (int i = 0; i < n; ++i) { emit(i); EndPrimitive(); }");
  EXPECT_FALSE(state.has_static_count);
  EXPECT_EQ(state.control_data_size, 1);
}

TEST(Geometry, RefusesMoreOutputThanAnEntryHolds) {
  const auto compile = [] {
    compile_glsl("test.geom", R"(
        layout(points) in; layout(points, max_vertices = 256) out;
        layout(location = 20) out vec4 far; layout(binding = 0) uniform U { int n; };
        void main() { for (int i = 0; i < n; ++i) { far = vec4(i); EmitVertex(); } })");
  };
  EXPECT_THAT(compile, ThrowsMessage<std::runtime_error>(HasSubstr("more than 32768 bytes")));
}

TEST(TessControl, StoresToNeighbouringSlotsShareAMessage) {
  const Object object = compile_glsl("test.tesc", R"(
      layout(vertices = 3) out; layout(location = 0) out vec4 a[];
      layout(location = 1) out vec4 b[];
      void main() {
        a[gl_InvocationID] = vec4(gl_InvocationID);
        b[gl_InvocationID] = a[gl_InvocationID] * 2;
      })");
  EXPECT_EQ(cost_of(object).sends, 1U);
}

TEST(TessControl, OnTigerLakeLeavesRoomForTheHandlesOfAnyPatchThatTheKeyAllows) {
  const auto state = [](uint8_t patch_vertices) {
    const std::string text = R"(
        layout(vertices = 5) out;
        void main() { gl_out[gl_InvocationID].gl_Position = gl_in[gl_PrimitiveID].gl_Position; })";
    return compile_glsl(
               "test.tesc", text,
               {.target = isa::find_target("tgl"), .key = {.patch_vertices = patch_vertices}})
        .stages[0]
        .state;
  };
  EXPECT_EQ(state(4).tess_control.instances, 5);
  EXPECT_TRUE(state(4).tess_control.includes_primitive_id);
  EXPECT_EQ(state(4).start_register[0], 3 + 4);
  EXPECT_EQ(state(0).start_register[0], 3 + 32);
}

TEST(Key, RobustAccessPushesNoBuffer) {
  const auto pushed = [](bool robust) {
    return compile_glsl(
               "test.vert",
               "layout(binding = 0) uniform U { vec4 u; }; void main() { gl_Position = u; }",
               {.key = {.robust_buffer_access = robust}})
        .stages[0]
        .layout.push_ranges.size();
  };
  EXPECT_EQ(pushed(false), 1U);
  EXPECT_EQ(pushed(true), 0U);
}

TEST(Vertex, TooManyAttributesAreRefusedAtALine) {
  const std::string text = R"(layout(location = 0) in vec4 a[31];
      void main() { gl_Position = vec4(0); for (int i = 0; i < 31; ++i) gl_Position += a[i]; })";
  EXPECT_THAT([&] { compile_glsl("test.vert", text); },
              ThrowsMessage<std::runtime_error>(testing::AllOf(
                  HasSubstr("test.vert:3:"), HasSubstr("more than 30 vertex attributes"))));
}

TEST(Key, SampleShadingInterpolatesAtTheSample) {
  const Object object = compile_glsl(
      "test.frag",
      "layout(location = 0) in vec4 v; layout(location = 0) out vec4 c; void main() { c = v; }",
      {.key = {.sample_shading = true}});
  const gen::FragmentState& state = object.stages[0].state.fragment;
  EXPECT_TRUE(state.per_sample);
  EXPECT_EQ(state.barycentric_modes, 1 << static_cast<int>(gen::Barycentric::perspective_sample));
}

}  // namespace
}  // namespace genslc::driver
