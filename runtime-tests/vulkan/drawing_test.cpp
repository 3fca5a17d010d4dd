// Draws, and what only the graphics stages can do.

#include <gmock/gmock.h>

#include "runtime-tests/vulkan/fixtures.h"

namespace genslc::client {
namespace {

using testing::Each;
using testing::ElementsAre;

struct VulkanDrawing : VulkanTest {
  VulkanDrawing() {
    add(Stage::vertex,
        R"(layout(location = 0) out vec2 place; layout(location = 1) flat out int instance;
        void main() {
          place = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
          gl_Position = vec4(place, (place.x + 1) / 4 + 1.0 / 16, 1);
          instance = gl_InstanceIndex + 10 * gl_ViewIndex;
        })");
  }

  void add(Stage stage, const std::string& text) {
    drawing.stages[static_cast<VkShaderStageFlagBits>(1 << static_cast<int>(stage))] =
        spirv_of(stage, "#extension GL_EXT_multiview : require\n" + text);
  }

  Drawing drawing;
};

TEST_F(VulkanDrawing, EachViewHasItsLayerAndEveryInstance) {
  add(Stage::fragment,
      R"(layout(location = 1) flat in int instance; layout(location = 1) out vec4 color;
      void main() { color = vec4(gl_ViewIndex, instance, 0, 255) / 255; })");
  drawing.view_mask = 0b1101;
  drawing.instances = 2;
  drawing.first_instance = 5;
  const Drawing::Pixels pixels = gpu.draw(drawing);
  for (const int view : {0, 2, 3})
    EXPECT_THAT(pixels[view][5], ElementsAre(view, 6 + 10 * view, 0, 255));
}

TEST_F(VulkanDrawing, TheViewReachesEveryStage) {
  add(Stage::tess_control, R"(layout(vertices = 3) out; layout(location = 0) patch out float view;
      void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        gl_TessLevelOuter = float[](2, 3, 4, 1);
        gl_TessLevelInner[0] = 3;
        view = gl_ViewIndex;
      })");
  add(Stage::tess_evaluation,
      R"(layout(triangles, ccw) in; layout(location = 0) patch in float view;
      layout(location = 0) out vec2 views;
      void main() {
        gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[2].gl_Position, gl_in[1].gl_Position) * gl_TessCoord;
        views = vec2(view, gl_ViewIndex);
      })");
  add(Stage::geometry, R"(layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      layout(location = 0) in vec2 views[]; layout(location = 0) flat out vec3 more;
      void main() {
        for (int i = 0; i < 3; ++i) {
          gl_Position = gl_in[i].gl_Position;
          more = vec3(views[i], gl_ViewIndex);
          EmitVertex();
        }
      })");
  add(Stage::fragment,
      R"(layout(location = 0) flat in vec3 more; layout(location = 1) out vec4 color;
      void main() { color = vec4(more, gl_ViewIndex) / 255; })");
  drawing.view_mask = 0b0110;
  const Drawing::Pixels pixels = gpu.draw(drawing);
  EXPECT_THAT(pixels[1], Each(ElementsAre(1, 1, 1, 1)));
  EXPECT_THAT(pixels[2], Each(ElementsAre(2, 2, 2, 2)));
}

TEST_F(VulkanDrawing, EachSampleIsShadedAtItsOwnPlace) {
  add(Stage::fragment,
      R"(layout(location = 0) sample in vec2 place; layout(location = 1) out vec4 color;
      void main() {
        color = vec4(distance(place * 2 + 2, gl_FragCoord.xy) < 0.01, fract(gl_FragCoord.xy) == gl_SamplePosition,
                     gl_SampleMaskIn[0] == 1 << gl_SampleID, gl_SampleID == 2);
      })");
  EXPECT_THAT(gpu.draw(drawing)[0], Each(ElementsAre(255, 255, 255, 64)));
}

TEST_F(VulkanDrawing, TheFirstTargetsAlphaCoversTheSecond) {
  add(Stage::fragment, R"(layout(location = 0) out vec4 first; layout(location = 1) out vec4 color;
      void main() { first = vec4(gl_FragCoord.x > 2); color = vec4(1); })");
  drawing.alpha_to_coverage = true;
  const Drawing::Pixels pixels = gpu.draw(drawing);
  EXPECT_THAT(pixels[0][1], ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(pixels[0][2], ElementsAre(255, 255, 255, 255));
}

TEST_F(VulkanDrawing, AlphaAndTheSampleMaskBothLimitCoverage) {
  add(Stage::fragment, R"(layout(location = 0) out vec4 first; layout(location = 1) out vec4 color;
      void main() {
        first = vec4(floor(gl_FragCoord.x) / 2);
        color = vec4(1);
        gl_SampleMask[0] = gl_FragCoord.y < 1 ? 15 : 2;
      })");
  drawing.alpha_to_coverage = true;
  const auto pixels = gpu.draw(drawing)[0];
  EXPECT_EQ(pixels[0][0], 0);
  EXPECT_NEAR(pixels[1][0], 128, 1);
  EXPECT_EQ(pixels[2][0], 255);
  EXPECT_EQ(pixels[4][0], 0);
  EXPECT_EQ(pixels[6][0], 64);
}

TEST_F(VulkanDrawing, OutputsThatNoStageReadsAreCaptured) {
  add(Stage::vertex,
      R"(layout(location = 0, xfb_buffer = 0, xfb_offset = 4, xfb_stride = 16) out uvec2 pair;
      layout(location = 1) out vec4 unused;
      layout(location = 2, xfb_buffer = 1, xfb_offset = 0) out uint fixed_number;
      out gl_PerVertex { layout(xfb_offset = 12) float gl_PointSize; vec4 gl_Position; };
      void main() {
        pair = gl_VertexIndex + uvec2(10, 20); unused = vec4(1); fixed_number = 7;
        gl_PointSize = 2; gl_Position = vec4(0);
      })");
  add(Stage::fragment, "void main() {}");
  drawing.captured = {Words(12, 9), Words(4, 9)};
  gpu.draw(drawing);
  constexpr uint32_t two = 0x40000000;
  EXPECT_THAT(drawing.captured[0], ElementsAre(9, 10, 20, two, 9, 11, 21, two, 9, 12, 22, two));
  EXPECT_THAT(drawing.captured[1], ElementsAre(7, 7, 7, 9));
}

TEST_F(VulkanDrawing, EachStreamIsCapturedApart) {
  add(Stage::geometry, R"(layout(triangles) in; layout(points, max_vertices = 3) out;
      layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out uint first;
      layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out uint second;
      void main() { second = 5; EmitStreamVertex(1); first = 4; gl_Position = vec4(0); EmitStreamVertex(0);
                    second = 6; EmitStreamVertex(1); })");
  add(Stage::fragment, "void main() {}");
  drawing.captured = {Words(2, 9), Words(2, 9)};
  gpu.draw(drawing);
  EXPECT_THAT(drawing.captured, ElementsAre(Words{4, 9}, Words{5, 6}));
}

TEST_F(VulkanDrawing, AnInterlockKeepsTheOrderOfPrimitives) {
  NEEDS_EXTENSION(EXT_FRAGMENT_SHADER_INTERLOCK);
  add(Stage::fragment, R"(#extension GL_ARB_fragment_shader_interlock : require
      layout(pixel_interlock_ordered) in;
      layout(location = 1) flat in int instance;
      layout(binding = 0) coherent buffer B { uint digits[4][4]; };
      void main() {
        ivec2 at = ivec2(gl_FragCoord.xy);
        beginInvocationInterlockARB();
        digits[at.y][at.x] = digits[at.y][at.x] * 10 + instance;
        endInvocationInterlockARB();
      })");
  drawing.resources[{0, 0}] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of(Words(16, 9))};
  drawing.instances = 4;
  gpu.draw(drawing);
  EXPECT_EQ(words_of(drawing.resources[{0, 0}]), Words(16, 90123));
}

TEST_F(VulkanDrawing, ALookupHasAMinimumLevel) {
  // Alone, the coordinates ask for level 1.
  add(Stage::fragment, R"(#extension GL_ARB_sparse_texture_clamp : require
      layout(binding = 0) uniform usampler2D t; layout(location = 1) out vec4 color;
      void main() {
        vec2 at = gl_FragCoord.xy / 2;
        float least = floor(gl_FragCoord.x);
        color = vec4(textureClampARB(t, at, least).x, textureClampARB(t, at, least, -1.0).x,
                     textureGradClampARB(t, at, vec2(0.5, 0), vec2(0, 0.5), least).x,
                     textureOffsetClampARB(t, at, ivec2(1), least).x) / 255;
      })");
  Words texels(16, 10);
  texels.insert(texels.end(), {11, 11, 11, 11, 12});
  drawing.resources[{0, 0}] = {.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                               .bytes = bytes_of(texels),
                               .side = 4,
                               .levels = 3};
  const auto pixels = gpu.draw(drawing)[0];
  EXPECT_THAT(pixels[0], ElementsAre(11, 10, 11, 11));
  EXPECT_THAT(pixels[1], Each(11));
  EXPECT_THAT(pixels[2], Each(12));
}

TEST_F(VulkanDrawing, CoverageMayLeaveOutTheSamplesThatFailTheDepthTest) {
  NEEDS_EXTENSION(EXT_POST_DEPTH_COVERAGE);
  // Depth reaches one half in the middle of the last column, where samples 0 and 2 are on the left.
  const auto mask_with = [&](const std::string& layout) {
    add(Stage::fragment,
        "#extension GL_ARB_post_depth_coverage : require\nlayout(" + layout + R"() in;
        layout(binding = 0) buffer B { uint mask; };
        void main() { if (gl_FragCoord.x > 3) mask = gl_SampleMaskIn[0]; })");
    drawing.resources[{0, 0}] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bytes_of({0})};
    drawing.tests_depth = true;
    gpu.draw(drawing);
    return words_of(drawing.resources[{0, 0}])[0];
  };
  EXPECT_EQ(mask_with("early_fragment_tests"), 0b1111U);
  EXPECT_EQ(mask_with("post_depth_coverage"), 0b0101U);
}

struct CoarseDrawing : VulkanDrawing {
  void SetUp() override { NEEDS_EXTENSION(KHR_FRAGMENT_SHADING_RATE); }

  // Each invocation shades two pixels of a row.
  auto shade(const std::string& bytes) {
    add(Stage::fragment, R"(#extension GL_EXT_fragment_shading_rate : require
        layout(location = 0) in vec2 place; layout(location = 1) out vec4 color;
        void main() { color = vec4()" +
                             bytes + ", 0) / 255; }");
    drawing.samples = VK_SAMPLE_COUNT_1_BIT;
    drawing.pixel_size = {2, 1};
    return gpu.draw(drawing)[0];
  }
};

TEST_F(CoarseDrawing, InputsAreInterpolatedOnceForSeveralPixels) {
  const auto pixels = shade("gl_ShadingRateEXT, place * 20 + 20");
  for (const int pixel : {0, 1}) EXPECT_THAT(pixels[pixel], ElementsAre(4, 10, 5, 0));
  for (const int pixel : {6, 7}) EXPECT_THAT(pixels[pixel], ElementsAre(4, 30, 15, 0));
}

TEST_F(CoarseDrawing, AFragmentIsAtTheCentreOfItsPixels) {
  const auto pixels = shade("gl_FragCoord.xy * 10, gl_FragCoord.z * 160");
  for (const int pixel : {0, 1}) EXPECT_THAT(pixels[pixel], ElementsAre(10, 5, 30, 0));
  for (const int pixel : {6, 7}) EXPECT_THAT(pixels[pixel], ElementsAre(30, 15, 70, 0));
}

}  // namespace
}  // namespace genslc::client
